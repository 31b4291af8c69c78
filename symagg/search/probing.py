"""Trying users' functions on a few profiles, to learn in which types to call them and whether they can be."""

import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import product
from string import ascii_lowercase
from typing import Any, get_args

from symagg.core.domain import Domain
from symagg.core.errors import NoScore, Undecided, UsageError
from symagg.core.profile import Profile, Review
from symagg.core.scope import Scope
from symagg.engines.rule import EngineCall
from symagg.problems.predicates import Predicate
from symagg.problems.problem import Problem
from symagg.rules import PythonRule
from symagg.usercode.calling import leaves_of, panel_arguments
from symagg.usercode.floats import call_on_floats, float_scores
from symagg.usercode.number_types import (
    NumberType,
    NumberTypes,
    stated_confidence,
    stated_marks,
    unwrapped,
    with_types,
)
from symagg.usercode.reloading import DRAWN, varies
from symagg.witnesses.margins import Band

PROFILES_PER_SHAPE = 12
REPEATS = 6

_CAUSES = {
    "list indices must be integers or slices, not str": "it seems to want a dict, but it gets a list",
    "'list' object has no attribute": "it seems to want an object or a dict, but it gets a list",
    "object has no attribute": "it seems to want objects, but it gets plain numbers",
    "object is not subscriptable": "it seems to want records or rows, but it gets plain numbers",
    "object is not iterable": "it seems to want rows of criteria; name its parameter `criteria`",
    "values to unpack": "it seems to want another size; see --reviewers and --criteria",
    "not float": "it seems to want ints; add --integers",
    "'float' object cannot be interpreted as an integer": "it seems to want ints; add --integers",
    "decimal.Decimal": "it seems to want Decimals; add --numbers decimal",
    "KeyError": "it seems to know other marks; see --scale",
}


def probes(scope: Scope) -> Iterator[Profile]:
    """Of every shape in the scope, the largest first: some unanimous, some at random."""
    draw = random.Random(0)

    def number(domain: Domain, share: Fraction) -> Fraction:
        if domain.is_discrete:
            return domain.value(round(share * (domain.count - 1)))
        low, high = domain.ends
        return low + (high - low) * (Fraction(1, 22) + share * 10 / 11 if domain.open else share)

    fewest = (
        1 if scope.partial and scope.papers[1] > 1 else scope.reviewers[0]
    )  # Nobody skips the only paper.
    spans = [(fewest, scope.reviewers[1]), scope.papers, scope.criteria]
    shapes = list(product(*(range(most, least - 1, -1) for least, most in spans)))
    for turn, (reviewers, papers, criteria) in product(range(PROFILES_PER_SHAPE), shapes):
        shares = [Fraction(draw.randint(0, 10), 10) for _ in range(1 if turn % 3 == 1 else 8)]
        reviews = []
        for reviewer, paper in product(range(1, reviewers + 1), ascii_lowercase[:papers]):
            overall, *vector = (number(scope.marks, draw.choice(shares)) for _ in range(criteria + 1))
            if overall == scope.abstention:  # That is no mark.
                low, high = (number(scope.marks, Fraction(end)) for end in (0, 1))
                overall = high if overall == low else low
            levels = scope.confidence_scale
            reviews.append(
                Review(
                    str(reviewer),
                    paper,
                    overall,
                    tuple(vector),
                    number(levels, draw.choice(shares)) if levels else None,
                )
            )
        yield Profile(tuple(reviews), scope.scale.ends)


def _are_whole(domain: Domain | None) -> bool:
    if domain is None or not domain.is_discrete:
        return False
    return all(each.denominator == 1 for each in domain.listed or (domain.ends[0], domain.step or 1))


def _candidates(function: Callable[..., Any], scope: Scope, asked: NumberType | None) -> list[NumberTypes]:
    def kinds(domain: Domain | None, stated: NumberType | None) -> Sequence[NumberType]:
        if stated and (stated != "int" or _are_whole(domain)):
            return [stated]
        return ["float", "int"] if _are_whole(domain) else ["float"]

    marks = kinds(scope.marks, asked or stated_marks(function))
    levels = kinds(scope.confidence_scale, stated_confidence(function, marks[0]))
    return [NumberTypes(mark, level) for mark in marks for level in levels]


def _arguments(callee: PythonRule | Predicate, profile: Profile) -> dict[str, Any]:
    if isinstance(callee, PythonRule) and callee.per_paper:
        return panel_arguments(callee, profile.by_paper["a"], profile.scale)
    scores = {paper: profile.recommendations(paper)[0] for paper in profile.papers}
    known = {
        "profile": profile,
        "misreport": profile,
        "scores": scores,
        "new_scores": scores,
        "reviewer": "1",
    }
    return {name: known[name] for name in callee.parameters}


def _failure(callee: PythonRule | Predicate, types: NumberTypes, scope: Scope) -> NoScore | None:
    """Its first error, if it raises on every probe."""
    first = None
    for profile in probes(scope):
        try:
            call_on_floats(with_types(callee.function, types), _arguments(callee, profile))
        except NoScore as error:
            first = first or error
        except Undecided:
            return None
        else:
            return None
    return first


def _workable(
    callee: PythonRule | Predicate, problem: Problem, asked: NumberType | None
) -> list[NumberTypes]:
    is_rule = isinstance(callee, PythonRule)
    if isinstance(callee, PythonRule) and (not callee.is_users or isinstance(callee.function, EngineCall)):
        return [NumberTypes()]
    if not is_rule and problem.derives_overall:  # Then a recommendation is a score, and need not be whole.
        return [NumberTypes()]
    candidates = _candidates(callee.function, problem.scope, asked)
    failures = [_failure(callee, types, problem.scope) for types in candidates]
    if None in failures:
        return [types for types, failure in zip(candidates, failures, strict=True) if failure is None]
    if not is_rule or problem.assumption:  # The probes may all lie outside the scope.
        return candidates
    cause = next((cause for text, cause in _CAUSES.items() if text in str(failures[-1])), None)
    advice = f"Likely cause: {cause}. " if cause else ""
    given = _arguments(callee, next(probes(problem.scope)))
    shown = ", ".join(f"{name}={_shown(value)}" for name, value in given.items())
    raise UsageError(
        f"{callee.name} fails on every profile that was tried. On {shown}, {failures[-1]}. "
        f"{advice}To adapt the call, name an expression, as in 'FILE.py:f(scores[0], len(scores))'"
    )


def _shown(argument: Any) -> str:
    return (
        f"[{', '.join(map(_shown, argument))}]"
        if isinstance(argument, list)
        else "..."
        if isinstance(argument, Profile)
        else f"{float(argument):g}"
    )


def with_number_types(problem: Problem, asked: object) -> Problem:
    """The problem, to be settled in each type that the users' program may have."""
    if asked not in (None, *get_args(NumberType)):
        raise UsageError(f"--numbers must be int, float, decimal or fraction, not {asked!r}")
    if asked == "int" and not _are_whole(problem.scope.marks):
        raise UsageError(
            f"--numbers int needs whole marks, and {problem.scope.marks} has others; add --integers"
        )
    stated: Any = asked
    callees: list[PythonRule | Predicate] = [*problem.functions, *problem.predicates]
    options = [_workable(each, problem, stated) for each in callees]
    typings = tuple(
        tuple(each[min(index, len(each) - 1)] for each in options)
        for index in range(max(map(len, options), default=0))
    )
    if all(types == NumberTypes() for typing in typings for types in typing):
        return problem
    chosen = (each for each in options if each != [NumberTypes()])
    names = tuple(sorted({types.marks for each in chosen for types in each}))
    return replace(problem, typings=typings, scope=replace(problem.scope, numbers=names))


def ignored_annotations(problem: Problem) -> list[str]:
    if _are_whole(problem.scope.marks):
        return []
    return [
        f"{rule.name} is annotated to take ints, but got other marks too; --integers keeps them whole"
        for rule in problem.functions
        if rule.is_users and stated_marks(rule.function) == "int"
    ]


def unsteadiness(problem: Problem) -> str | None:
    """Why nothing can be said of a rule that gives the same profile different scores."""
    equal = Band.of(problem.scope).tolerance
    for rule in problem.variants[0].functions:
        if varies(unwrapped(rule.function)[0]):
            return f"{rule.name} is random or keeps state: {DRAWN}"
        for profile, _ in zip(probes(problem.scope), range(PROFILES_PER_SHAPE), strict=False):
            first, *later = (_outcome(rule, profile) for _ in range(REPEATS if rule.is_users else 1))
            if any(
                len(each) != len(first) or any(abs(a - b) > equal for a, b in zip(first, each, strict=True))
                for each in later
            ):
                return f"{rule.name} is random or keeps state: it gives the same profile different scores"
    return None


def _outcome(rule: PythonRule, profile: Profile) -> list[Any]:
    try:
        return leaves_of(float_scores(rule, profile))
    except (NoScore, Undecided):
        return []
