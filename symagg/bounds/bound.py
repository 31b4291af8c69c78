"""The public function `bound`."""

import math
import os
import time
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from typing import Any, Unpack

from symagg.axioms.manipulation import ApproximateStrategyProofness
from symagg.bounds.bisection import Bisection
from symagg.bounds.results import Bound
from symagg.bounds.survey import Survey
from symagg.certificates.certifier import certifying
from symagg.certificates.subjects import Call, Subject
from symagg.core.errors import Undecided, UsageError
from symagg.core.files import write_whole
from symagg.core.logs import logging_to_stderr
from symagg.core.rational import exact_text, to_fraction
from symagg.core.scope import SCOPE_OPTIONS
from symagg.frontiers.evidence import NO_GAIN_IS_MORE
from symagg.frontiers.gains import PLACES, rough_gain, rounded_down, rounded_up, under
from symagg.kernel import trust
from symagg.rules import built_in_rule
from symagg.runtime import workers
from symagg.runtime.cross_check import SecondOpinion
from symagg.search import NameOrFunction, Options, Request, requests_for, usable
from symagg.usercode.loading import is_users_code, name_of
from symagg.usercode.namesakes import name_among
from symagg.witnesses.replay import Witness, fixture_of, warnings_for

PLOT_FORMATS = ("png", "svg", "pdf")
PLOTTED_DELTAS = 20


def bound(
    rule: NameOrFunction,
    *others: NameOrFunction,
    delta: float | str | Fraction | None = None,
    plot: str | os.PathLike[str] | None = None,
    smtlib: str | os.PathLike[str] | None = None,
    cross_check: bool = False,
    certify: str | os.PathLike[str] | None = None,
    **options: Unpack[Options],
) -> Bound:
    """The least epsilon for which `rule` is (epsilon, delta)-strategy-proof. Others are listed beside it."""
    if plot is not None and Path(plot).suffix.lower()[1:] not in PLOT_FORMATS:
        raise UsageError(f"--plot needs a file that ends in .png, .svg or .pdf, not {plot}")
    if (folder := options.get("save")) is not None and Path(folder).is_file():
        raise UsageError(f"--save needs a folder, but {folder} is a file")
    rules = list(dict.fromkeys((rule, *others)))
    rows = requests_for([(each,) for each in rules], [NO_GAIN_IS_MORE], options)
    opinion = SecondOpinion.of(smtlib, cross_check, certify is not None)
    requests = [replace(row[0], second_opinion=opinion) for row in rows]
    for each in rules:
        if not is_users_code(each):
            built_in_rule(str(each))
    deltas = _deltas(delta, plot is not None, requests[0])
    with (
        logging_to_stderr(options.get("verbose", False)),
        certifying(certify, requests[0].timeout, options.get("progress")) as certifier,
    ):
        subjects = [_subject(each, rules, delta, options) for each in rules for delta in deltas if certifier]
        points = [point for request in requests for point in _curve(request, deltas, options)]
        if certifier:
            points = certifier.certified(list(zip(subjects, points, strict=True)))
    saved = []
    if folder is not None and (fixture := points[0].counterexample):
        saved.append(str(Path(folder, f"{fixture.id}.json")))
        write_whole(saved[-1], fixture.file_text())
    if plot is not None:
        from symagg.bounds.plot import plot_of

        write_whole(Path(plot), plot_of(points, Path(plot).suffix.lower()[1:]))
        saved.append(str(plot))
    return replace(points[0], points=tuple(points) if len(points) > 1 else (), saved=tuple(saved))


def _subject(rule: NameOrFunction, rules: list[NameOrFunction], delta: Fraction, options: Options) -> Subject:
    flags = {name: value for name, value in options.items() if name in SCOPE_OPTIONS}
    call = Call("bound", [rule], {**flags, "delta": delta}, among=rules)
    return Subject(name_among(rule, rules), f"bound at delta {delta}", call)


def _deltas(given: object, for_plot: bool, request: Request) -> list[Fraction]:
    """The one that is reported in full comes first."""
    if given is None and not for_plot:
        raise UsageError("bound needs --delta D, the least distance from which a gain counts, or --plot FILE")
    asked = [] if given is None else [to_fraction(given, "--delta")]
    if asked and asked[0] <= 0:
        raise UsageError(f"--delta must be above 0, not {given}")
    low, high = request.flags.scope().scale.ends
    spaced = [(high - low) * step / PLOTTED_DELTAS for step in range(1, PLOTTED_DELTAS + 1) if for_plot]
    return list(dict.fromkeys(asked + spaced))


def _curve(request: Request, deltas: list[Fraction], options: Options) -> list[Bound]:
    name, scope = name_of(request.rules[0]), request.flags.scope()
    blank = [Bound(rule=name, delta=str(delta), verdict="interval", scope=scope) for delta in deltas]
    points, stop, second = request.last_report(
        _job, request, deltas, blank, blank=blank, progress=options.get("progress")
    )
    if second and second.contradicted:
        points, stop = blank, str(second)
    points = [replace(point, cross_check=second) for point in points]
    return [replace(p, reason=p.reason or stop) if p.verdict == "interval" else p for p in points]


def _job(request: Request, deltas: list[Fraction], points: list[Bound], deadline: float) -> list[Bound]:
    usable([replace(request, axiom="strategy-proofness")], by_default=False)
    survey = Survey(request.problem(deadline), deadline)
    for index, delta in enumerate(deltas):
        # The first gets more of the time, since what it learns of the rule serves the others too.
        shares = min(3, len(deltas)) if index == 0 else len(deltas) - index
        bisection = Bisection(survey, delta, time.monotonic() + (deadline - time.monotonic()) / shares)

        def report(index: int = index, bisection: Bisection = bisection) -> None:
            points[index] = _so_far(bisection, points[index])
            workers.emit(points)

        bisection.on_change = report
        with suppress(Undecided):  # Two irrational bounds could not be told apart, so the interval stands.
            bisection.run(workers.emit)
        report()
        points[index] = _finished(bisection, points[index])
        workers.emit(points)
    return points


def _so_far(bisection: Bisection, blank: Bound) -> Bound:
    survey, best, upper = bisection.survey, bisection.best, bisection.upper
    blank = Bound(rule=blank.rule, delta=blank.delta, verdict="interval", scope=survey.problem.scope)
    if bisection.undefined:
        witness = bisection.undefined
        fixture = replace(fixture_of(witness), axiom="strategy-proofness")
        return replace(blank, verdict="undefined", counterexample=fixture, warnings=(*warnings_for(witness),))
    if (theorem := bisection.upper_bound()) is None:
        return blank
    fields = trust.certifiable(theorem)
    if best.witness:
        witness = _plainly_violating(best.witness, bisection.delta)
        # The worst case is apt to start just delta away, so it is no news that floats can lose it.
        warnings = tuple(warnings_for(witness)) if witness.on_floats else ()
        fields |= {"counterexample": fixture_of(witness), "warnings": warnings}
    if upper == best.epsilon:
        text = exact_text(upper)
        return replace(
            blank, verdict="exact", epsilon=text, lower=text, upper=text, attained=best.attained, **fields
        )
    lower, upper = (_short(rounded_down(best.epsilon), math.floor), _short(rounded_up(upper), math.ceil))
    return replace(
        blank, lower=str(lower), upper=str(upper), attained=best.attained and lower == best.epsilon, **fields
    )


def _short(value: Fraction, rounding: Any) -> Fraction:
    return value if value.denominator <= 10**4 else Fraction(rounding(value * PLACES), PLACES)


def _plainly_violating(witness: Witness, delta: Fraction) -> Witness:
    """A fixture names an axiom that it violates, so this takes an epsilon a little below the gain."""
    for epsilon in (Fraction(math.ceil(rough_gain(witness) * 1000 - 0.1) - 1, 1000), Fraction(0)):
        axiom = ApproximateStrategyProofness(max(epsilon, Fraction(0)), delta)
        if found := under(axiom, witness.layout, witness.values):
            return found
    return witness


def _finished(bisection: Bisection, result: Bound) -> Bound:
    survey = bisection.survey
    unsettled = [size for size in survey.sizes if not survey.is_defined(size)]
    if result.epsilon == "1" and unsettled:
        warning = f"whether the rule scores every profile with {unsettled[0]} was not settled"
        return replace(result, warnings=(*result.warnings, warning))
    if result.epsilon == "0" and (theorem := bisection.vacuity()):
        return replace(result, verdict="vacuous", **trust.grounds(theorem))
    if result.verdict != "interval":
        return result
    if survey.mismatch:
        return replace(result, reason=survey.mismatch)
    if survey.examiner.refusal:
        return replace(result, reason=f"the function cannot be followed: {survey.examiner.refusal}")
    size = max(survey.sizes, key=bisection.uppers.__getitem__)
    cause = "the timeout ran out" if bisection.seconds_left() <= 0 else "the search could get no closer"
    return replace(result, reason=f"{cause} at {size}")
