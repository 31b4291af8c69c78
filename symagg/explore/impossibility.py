"""From a search that found no rule to the fewest axioms and facts in conflict, and the argument for it."""

import time
from collections.abc import Callable, Iterator, Sequence
from itertools import count

from symagg.errors import InternalError, Undecided
from symagg.explore.arguing import Arguer, needed
from symagg.explore.arguments import Argument, Sum, is_sound, premises_of, relies_on
from symagg.explore.facts import Fact
from symagg.explore.families import Family
from symagg.explore.guessing import Guesser
from symagg.explore.statements import NotPolynomial, Statement, conjuncts
from symagg.explore.synthesis_results import Impossibility, Instance, Step
from symagg.fixture import FixtureReview
from symagg.smt.solver import solve, unobserved


def explanations(guesser: Guesser, progress: Callable[[str], None]) -> Iterator[Impossibility]:
    """Better and better ones, so that the last stands when the time runs out."""
    family, deadline = guesser.family, guesser.deadline
    minimal = True

    def conflict(facts: list[Fact]) -> bool:
        nonlocal minimal
        demands = (fact.demand for fact in facts)
        status = solve(*family.constraints, *demands, timeout=deadline - time.monotonic()).status
        minimal &= status != "unknown"
        return status == "unsat"

    refuters = list(guesser.refuters)
    for dropped in reversed(guesser.refuters):
        if rest := [each for each in refuters if each is not dropped]:
            share = time.monotonic() + (deadline - time.monotonic()) / 3
            try:
                if next(Guesser(family, rest, share, progress).members(), None) is None:
                    refuters = rest
            except Undecided:
                minimal = False
    axioms = tuple(refuter.problem.axiom.name for refuter in refuters)
    yield Impossibility(axioms, reason="the timeout ran out")
    with unobserved():
        facts = needed(sorted((f for each in refuters for f in each.facts.values()), key=_bulk), conflict)
        facts.sort(key=lambda fact: axioms.index(fact.layout.problem.axiom.name))
        profiles = tuple(map(_instance, facts))
        yield Impossibility(axioms, profiles, minimal=minimal, reason="the timeout ran out")
        try:
            premises = premises_of(family, facts)
            argument = Arguer(list(premises), deadline).against(list(premises))
        except (NotPolynomial, Undecided) as error:
            reason = str(error) if isinstance(error, Undecided) else "its formulas are not polynomial"
            yield Impossibility(axioms, profiles, minimal=minimal, reason=reason)
            return
    if not is_sound(argument, family, facts):
        raise InternalError("the argument for an impossibility does not replay")
    yield Impossibility(axioms, profiles, _steps(argument, family, facts), minimal, replayed=True)


def _bulk(fact: Fact) -> tuple[int, float]:
    return max(value.denominator for value in fact.values.values()), max(fact.values.values())


def _instance(fact: Fact) -> Instance:
    setup = fact.layout.setup
    cases = tuple(tuple(map(FixtureReview.of, profile.reviews)) for profile in fact.profiles)
    return Instance(fact.layout.problem.axiom.name, setup.papers, setup.reviewers, cases)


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
        return f"{fact.layout.problem.axiom.name} on profile {facts.index(fact) + 1}"

    used = relies_on(argument)
    premises = {each: fact for each, fact in premises_of(family, facts).items() if each in used}
    write(argument, {each: state(each, source(fact), 0) for each, fact in premises.items()}, 0)
    return tuple(steps)
