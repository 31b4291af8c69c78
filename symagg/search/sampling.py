"""Looking for a witness by trying profiles, where the solver cannot. This can refute, and never prove."""

import math
import random
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from fractions import Fraction
from functools import lru_cache
from itertools import count, islice
from typing import Any

from symagg.axioms.continuity import Continuity
from symagg.axioms.names import is_built_in
from symagg.axioms.tolerant import Tolerant
from symagg.core.domain import Domain, grid_of
from symagg.core.errors import InternalError, SymaggError, TooClose, UsageError
from symagg.core.profile import Profile, Scores
from symagg.problems.layout import Layout, Unknown, Values
from symagg.rules import Rule
from symagg.usercode.calling import converted
from symagg.usercode.floats import float_scores
from symagg.witnesses.jumps import jumps_by_its_tie_break
from symagg.witnesses.replay import Replay, Witness, borderline

MOST_REJECTED = 40
"""Invalid profiles, or ones without the premise, that may be passed over for each one that is evaluated."""


class Sampler:
    """Goes on, each time that it is asked, from where it stopped."""

    def __init__(self, layouts: Sequence[Layout], only_undefined: bool = False) -> None:
        self.layouts, self.only_undefined = layouts, only_undefined
        self.draw = random.Random(0)
        self.in_order = self.by_level(_at_level)
        self.without_criteria = self.by_level(_criteria_as_recommendations)
        self.rounds = 0
        self.borderline: str | None = None
        """The first profile that was too close to call."""
        counts = (
            [each.domain.count if each.domain.is_discrete else math.inf for each in layout.unknowns]
            for layout in layouts
        )
        self.possible = sum(map(math.prod, counts))
        self.tried: set[tuple[Any, ...]] = set()

    def search(
        self, effort: int, deadline: float, telling: Iterable[Fraction] | None = None
    ) -> Witness | None:
        """With `telling` values, some function was not followed, and Hypothesis is used as well."""
        self.rounds += 1
        found = (
            self.first_in_order(effort, deadline)
            or self.first(self.without_criteria, effort * 2, deadline)
            or self.first(islice(self.at_random(), effort * 10), effort, deadline)
        )
        if found or telling is None or len(self.tried) >= self.possible:
            return found
        return self.with_hypothesis(effort // 5, deadline, sorted(telling))

    def by_level(
        self, at_level: Callable[[Layout, int], Iterator[Values | None]]
    ) -> Iterator[tuple[Layout, Values | None]]:
        return (
            (layout, values)
            for level in count()
            for layout in self.layouts
            for values in at_level(layout, level)
        )

    def first_in_order(self, effort: int, deadline: float) -> Witness | None:
        return self.first(self.in_order, effort, deadline)

    def first(
        self, candidates: Iterator[tuple[Layout, Values | None]], effort: int, deadline: float
    ) -> Witness | None:
        evaluated = 0
        for layout, values in islice(candidates, effort * MOST_REJECTED):
            if time.monotonic() > deadline or len(self.tried) >= self.possible:
                break
            if values is not None and self.is_new(layout, values) and _is_relevant(layout, values):
                if witness := self.certified(layout, values):
                    return witness
                if (evaluated := evaluated + 1) >= effort:
                    break
        return None

    def certified(self, layout: Layout, values: Values) -> Witness | None:
        """Floats pick out the few candidates that are worth replaying."""
        try:
            is_candidate = _eludes_floats(layout) or Replay(layout, values, _roughly).witness(
                self.only_undefined
            )
            is_on_scale = (
                all(values[each.name] in each.domain for each in layout.unknowns) if is_candidate else False
            )
            return Replay(layout, values).witness(self.only_undefined) if is_on_scale else None
        except TooClose:
            self.borderline = self.borderline or borderline(layout, values)
        except (UsageError, InternalError):
            raise
        except SymaggError:  # The engine gave up on this profile, or a value could not be certified.
            pass
        return None

    def is_new(self, layout: Layout, values: Values) -> bool:
        before = len(self.tried)
        fractions: Mapping[str, Any] = values  # A cast would cost a call for each sample.
        self.tried.add((id(layout), *(fractions[each.name].as_integer_ratio() for each in layout.unknowns)))
        return len(self.tried) > before

    def at_random(self) -> Iterator[tuple[Layout, Values]]:
        while True:
            layout, reach = self.draw.choice(self.layouts), self.draw.choice((2, 3, 4, 6, 11))
            options = {each.domain: _simple_values(each.domain)[:reach] for each in layout.unknowns}
            values = {each.name: self.draw.choice(options[each.domain]) for each in layout.unknowns}
            yield layout, _aimed(layout, values)

    def with_hypothesis(self, examples: int, deadline: float, telling: list[Fraction]) -> Witness | None:
        import hypothesis
        from hypothesis import strategies as st

        def numbers(domain: Domain) -> st.SearchStrategy[Fraction]:
            if domain.is_discrete:
                return st.integers(0, domain.count - 1).map(domain.value)
            low, high = domain.ends
            spread = st.integers(domain.open, 1000 - domain.open).map(lambda k: low + (high - low) * k / 1000)
            return st.sampled_from([*_simple_values(domain), *filter(domain.__contains__, telling)]) | spread

        found: list[Witness] = []
        domains = {each.domain: numbers(each.domain) for layout in self.layouts for each in layout.unknowns}

        @hypothesis.seed(self.rounds)
        @hypothesis.settings(
            max_examples=examples,
            database=None,
            deadline=None,
            phases=[hypothesis.Phase.generate],
            suppress_health_check=list(hypothesis.HealthCheck),
        )
        @hypothesis.given(st.data())
        def attempt(data: st.DataObject) -> None:
            layout = self.layouts[data.draw(st.integers(0, len(self.layouts) - 1))]
            # Drawing from a few values makes the ties and the agreements that the axioms are about.
            few = {
                domain: data.draw(st.lists(each, min_size=1, max_size=6)) for domain, each in domains.items()
            }
            drawn = {
                u.name: few[u.domain][data.draw(st.integers(0, len(few[u.domain]) - 1))]
                for u in layout.unknowns
            }
            values = _aimed(layout, drawn)
            if witness := _is_relevant(layout, values) and self.certified(layout, values):
                found.append(witness)
            if found or time.monotonic() > deadline:
                raise _Stop

        with _scratch_home_for_hypothesis(), suppress(_Stop):
            attempt()
        return found[0] if found else None


class _Stop(BaseException):
    """Ends Hypothesis at once. It would take an `Exception` for a failure, and shrink it."""


@contextmanager
def _scratch_home_for_hypothesis() -> Iterator[None]:
    """It would write to the user's folder. This one goes at once, since a worker has no time to tidy up."""
    import tempfile

    from hypothesis.configuration import set_hypothesis_home_dir

    with tempfile.TemporaryDirectory(prefix="symagg-") as folder:
        set_hypothesis_home_dir(folder)
        try:
            yield
        finally:
            set_hypothesis_home_dir(None)


@lru_cache(maxsize=32)
def _simple_values(domain: Domain) -> list[Fraction]:
    """The lowest values on the coarsest grid that has a few."""
    grids = [domain] if domain.is_discrete else (grid_of(domain, d) for d in (1, 2, 4, 10))
    low, high = domain.ends
    fallback = Domain(low + (high - low) / 10, high - (high - low) / 10, (high - low) / 10)
    grid = next((each for each in grids if each and (domain.is_discrete or each.count >= 3)), fallback)
    return [grid.value(index) for index in range(min(grid.count, 11))]


def _criteria_as_recommendations(layout: Layout, level: int) -> Iterator[Values | None]:
    """With each criterion equal to the recommendation the fit changes nothing, and few values are left."""
    free = [each for each in layout.unknowns if each.field != "criteria"]
    source = {(each.seat, each.in_second): each.name for each in free if each.field == "overall"}
    tied = {
        each.name: source.get((each.seat, each.in_second))
        for each in layout.unknowns
        if each.field == "criteria"
    }
    for values in _at_level(layout, level, free) if tied and all(tied.values()) else [None]:
        yield values and {**values, **{name: values[str(other)] for name, other in tied.items()}}


def _at_level(layout: Layout, level: int, only: Sequence[Unknown] = ()) -> Iterator[Values | None]:
    """The values whose highest is the one at `level`, in the order that shrinking calls simpler."""
    unknowns = only or layout.unknowns
    options = [_simple_values(each.domain)[: level + 1] for each in unknowns]
    room = [sum(len(each) - 1 for each in options[index:]) for index in range(len(options) + 1)]

    def with_total(index: int, total: int) -> Iterator[tuple[int, ...]]:
        if index == len(options):
            yield ()
            return
        for place in range(max(0, total - room[index + 1]), min(total, len(options[index]) - 1) + 1):
            yield from ((place, *rest) for rest in with_total(index + 1, total - place))

    yield None  # So that the caller's count goes on when the levels have run out.
    for total in range(room[0] + 1 if any(len(each) > level for each in options) else 0):
        for places in with_total(0, total):
            if level in places:
                yield {u.name: each[place] for u, each, place in zip(unknowns, options, places, strict=True)}


def _aimed(layout: Layout, values: Values) -> Values:
    """With the new marks that the premise asks for, if they are on the scale."""
    problem, marks = layout.problem, layout.problem.scope.marks
    if not problem.axiom.ties_marks or layout.setup.second is None:
        return values
    profiles = layout.profiles(values, lambda alone: None)
    scores: list[Scores] = [{}, {}]
    for alone in profiles[2:]:
        try:
            rough = _roughly(problem.rules[0], problem.as_seen_by(problem.rules[0], alone))
        except SymaggError:  # The replay meets it again, and knows what it means.
            return values
        scores.append({p: _as_mark(each.value) for p, each in rough.items() if isinstance(each, Tolerant)})
        if len(scores[-1]) < len(alone.papers):
            return values
    situation = problem.situation(layout.setup, profiles, scores)
    old = {(each.reviewer, each.paper): each.overall for each in profiles[0].reviews}
    new = {u.name: problem.axiom.due(situation, old[u.seat]) for u in layout.unknowns if u.in_second}
    return {**values, **new} if all(each in marks for each in new.values()) else values


def _as_mark(score: float) -> Fraction:
    """The short fraction that a float stands for, or else the float's own digits."""
    short = Fraction(score).limit_denominator(10**5)
    return short if math.isclose(short, score, rel_tol=1e-14) else Fraction(str(score))


def _eludes_floats(layout: Layout) -> bool:
    problem = layout.problem
    seeks_a_jump = isinstance(problem.axiom, Continuity) and not layout.criteria
    return problem.scope.as_run or (seeks_a_jump and jumps_by_its_tie_break(problem.rules[0]))


def _is_relevant(layout: Layout, values: Values) -> bool:
    """A quick no for an invalid profile or, where no rule can be undefined, one without the premise."""
    problem = layout.problem
    if problem.has_function:
        return True
    profiles = layout.profiles(values, lambda alone: None)
    if not layout.valid(profiles):
        return False
    axiom = problem.axiom
    if axiom.premise_reads_scores or not is_built_in(axiom):
        return True
    return bool(axiom.premise(problem.situation(layout.setup, profiles, [{}, {}])))


@lru_cache(maxsize=4096)
def _numeric(rule: Rule, profile: Profile) -> Scores:
    from symagg.numeric.evaluation import numeric_scores

    return numeric_scores(rule, profile)


def _roughly(rule: Rule, profile: Profile) -> Scores:
    scores = float_scores(rule.as_function(), profile) if rule.is_function else _numeric(rule, profile)
    return converted(dict(scores), Tolerant)  # type: ignore[no-any-return]
