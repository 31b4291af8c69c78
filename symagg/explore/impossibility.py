"""From a search that found no rule to the fewest axioms and facts in conflict, and the argument for it."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count

from symagg.errors import InternalError, Undecided
from symagg.explore.arguing import Arguer, needed
from symagg.explore.arguments import Argument, Sum, is_sound, premises_of, relies_on
from symagg.explore.facts import Fact
from symagg.explore.families import Family
from symagg.explore.guessing import Guesser
from symagg.explore.statements import Statement, conjuncts
from symagg.explore.synthesis_results import Impossibility, Instance, Step
from symagg.fixture import FixtureReview
from symagg.smt.solver import solve, unobserved


def explanations(guesser: Guesser) -> Iterator[Impossibility]:
    """Better and better ones, so that the last stands when the time runs out."""
    facts, each_is_needed = _fewest_facts(guesser)
    refuters = [each for each in guesser.refuters if any(fact in facts for fact in each.facts.values())]
    axioms = tuple(refuter.problem.axiom.name for refuter in refuters)
    yield (told := Impossibility(axioms, tuple(map(_instance, facts)), reason="the timeout ran out"))
    yield (told := _argued(told, guesser, facts))
    for dropped in refuters if len(refuters) > 1 else ():
        rest = [each for each in refuters if each is not dropped]
        share = time.monotonic() + (guesser.deadline - time.monotonic()) / 2
        fewer = Guesser(guesser.family, rest, share, guesser.progress)
        try:
            if next(fewer.members(), None) is None:
                fewer.deadline = guesser.deadline
                yield from explanations(fewer)
                return
        except Undecided:
            each_is_needed = False
    yield replace(told, minimal=each_is_needed)


def _fewest_facts(guesser: Guesser) -> tuple[list[Fact], bool]:
    """Facts that conflict, axiom by axiom, and whether none of them is shown to be spare."""
    answers = set()

    def conflict(facts: list[Fact]) -> bool:
        demands, seconds = (fact.demand for fact in facts), guesser.deadline - time.monotonic()
        answers.add(status := solve(*guesser.family.constraints, *demands, timeout=seconds).status)
        return status == "unsat"

    with unobserved():
        facts = needed(guesser.conflicting_facts() or sorted(guesser.facts, key=lambda f: f.bulk), conflict)
    return [fact for fact in guesser.facts if fact in facts], "unknown" not in answers


def _argued(told: Impossibility, guesser: Guesser, facts: list[Fact]) -> Impossibility:
    try:
        premises = list(premises_of(guesser.family, facts))
        with unobserved():
            argument = Arguer(premises, guesser.deadline).against(premises)
    except Undecided as error:
        return replace(told, reason=str(error))
    if not is_sound(argument, guesser.family, facts):
        raise InternalError("the argument for an impossibility does not replay")
    return replace(told, argument=_steps(argument, guesser.family, facts), replayed=True, reason=None)


def _instance(fact: Fact) -> Instance:
    setup = fact.layout.setup
    cases = tuple(tuple(map(FixtureReview.of, profile.reviews)) for profile in fact.profiles)
    axiom = fact.layout.problem.axiom.name if fact.applies_the_axiom else "having a score"
    return Instance(axiom, setup.papers, setup.reviewers, cases)


def _steps(argument: Argument, family: Family, facts: Sequence[Fact]) -> tuple[Step, ...]:
    steps: list[Step] = []
    numbers = count(1)

    def state(statement: Statement, because: str, depth: int) -> int:
        steps.append(Step(number := next(numbers), depth, str(statement), because))
        return number

    def write(argument: Argument, number_of: dict[Statement, int], depth: int) -> None:
        if isinstance(argument, Sum):
            multiples = sorted((number_of[each], multiple) for each, multiple in argument.multiples)
            parts = (f"{'' if m == 1 else '-' if m == -1 else f'{m} '}({n})" for n, m in multiples)
            state(argument.total(), f"absurd: {' + '.join(parts).replace('+ -', '- ')}", depth)
            return
        cases = argument.split.parts
        for place, (case, rest) in enumerate(zip(cases, argument.arguments, strict=True), 1):
            label, used = f"case {place} of {len(cases)} in ({number_of[argument.split]})", relies_on(rest)
            inside = {each: state(each, label, depth + 1) for each in conjuncts(case) if each in used}
            write(rest, number_of | inside, depth + 1)

    def source(fact: Fact | None) -> str:
        if fact is None:
            return f"true throughout {family.name}"
        return f"{_instance(fact).axiom} on profile {facts.index(fact) + 1}"

    used = relies_on(argument)
    premises = {each: fact for each, fact in premises_of(family, facts).items() if each in used}
    write(argument, {each: state(each, source(fact), 0) for each, fact in premises.items()}, 0)
    return tuple(steps)
