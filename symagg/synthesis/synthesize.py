"""The public function `synthesize`."""

import os
import time
from dataclasses import replace
from fractions import Fraction
from functools import cache, partial
from pathlib import Path
from typing import Any, Unpack

from symagg.core.errors import Undecided, UsageError
from symagg.core.files import write_whole
from symagg.core.logs import logging_to_stderr
from symagg.core.rational import short_text
from symagg.encoding.piecewise import Followed
from symagg.kernel import trust
from symagg.kernel.gate import Theorem, deduce
from symagg.problems.problem import Problem
from symagg.rules import PythonRule
from symagg.rules.names import place_and_code
from symagg.runtime import workers
from symagg.runtime.cross_check import SecondOpinion
from symagg.search import NameOrFunction, Options, Request, requests_for
from symagg.synthesis.cegis import NEARBY, Cegis
from symagg.synthesis.facts import FamilyScorer
from symagg.synthesis.families import Family, load_family, refuse_unusable
from symagg.synthesis.impossibility import explanations
from symagg.synthesis.regions import region_of
from symagg.synthesis.results import Impossibility, Member, Synthesis
from symagg.synthesis.rule_files import clashing_names, source_of
from symagg.synthesis.verifier import FamilyEncoder, Verifier
from symagg.usercode.loading import name_of

MOST_RULES = 200
SECONDS_FOR_A_REGION = 8


def synthesize(
    *axioms: NameOrFunction,
    family: NameOrFunction,
    parameters: int | None = None,
    outputs: int | None = None,
    out: str | os.PathLike[str] | None = None,
    smtlib: str | os.PathLike[str] | None = None,
    cross_check: bool = False,
    **options: Unpack[Options],
) -> Synthesis:
    """Find the rules of a family that keep the axioms, by default Axioms 1-4, or prove that none does."""
    if options.get("save") is not None:
        raise UsageError("synthesize has no counterexamples to save; --out writes the rules that it finds")
    if out is not None:
        _refuse_unwritable(Path(out), family)
    (requests,) = requests_for([(family,)], axioms, options)
    if requests[0].is_of_all:
        raise UsageError("synthesize needs its axioms by name, not `all`")
    reviewers = requests[0].flags.scope().reviewers[1]
    flags = replace(requests[0].flags, reviewers=(reviewers, reviewers))
    if family == "any" and not flags.scope().marks.is_discrete:
        flags = replace(flags, integers=True)
    opinion = SecondOpinion.of(smtlib, cross_check)
    requests = [replace(request, flags=flags, second_opinion=opinion) for request in requests]
    refuse_unusable(requests[0].rules[0], flags.scope(), parameters, outputs)
    blank = Synthesis(
        verdict="unknown",
        family=name_of(family),
        axioms=tuple(request.unanswered("").axiom for request in requests),
        scope=flags.scope(),
    )
    arguments = (requests, parameters, outputs, blank)
    with logging_to_stderr(options.get("verbose", False)):
        result, stop, second = requests[0].last_report(
            _job, *arguments, blank=blank, progress=options.get("progress")
        )
    if second and second.contradicted:
        result = replace(blank, reason=str(second))
    result = replace(result, cross_check=second)
    if not result.complete and not result.reason:
        result = replace(result, reason=stop)
    if out is None or not result.rules:
        return result
    write_whole(Path(out), source_of(result))
    return replace(result, saved=str(out))


def _refuse_unwritable(out: Path, family: NameOrFunction) -> None:
    place, code = place_and_code(family) if isinstance(family, str) else ("", "")
    if not all(part.isidentifier() for part in code.replace("-", "_").split(".")):
        raise UsageError("--out needs the family's source, so name it as FILE.py:NAME")
    if out.suffix != ".py" or out.is_dir():
        raise UsageError(f"--out needs the name of a Python file, such as rules.py, not {out}")
    if out.resolve() == Path(place).resolve():
        raise UsageError(f"--out would overwrite {out}, which holds the family")
    if place.endswith(".py") and (names := clashing_names(place, code)):
        raise UsageError(f"--out would replace `{names[0]}`, which {place} uses; give it another name there")


def _job(
    requests: list[Request], parameters: int | None, outputs: int | None, blank: Synthesis, deadline: float
) -> Synthesis:
    family = load_family(requests[0].rules[0], blank.scope, parameters, outputs)
    encoders, scorer = cache(partial(FamilyEncoder, family, deadline)), FamilyScorer(family)
    # Types of number are chosen by trying a member. A built-in family means the same in any.
    is_users = family.kind == "parameters"
    member: Any = family.member((Fraction(1, 2),) * len(family.parameters)).function if is_users else "mean"
    problems = [replace(request, rules=(member,)).problem(deadline) for request in requests]
    rule = PythonRule(family.name, family.function, ("scores",))
    for problem in problems:
        _refuse_unfit(problem, family)
    verifiers = [Verifier(replace(each, rules=(rule,)), encoders, scorer, deadline) for each in problems]
    blank = replace(
        blank,
        axioms=tuple(problem.axiom.name for problem in problems),
        scope=max((problem.scope for problem in problems), key=lambda scope: scope.criteria),
        names=tuple(family.names),
    )
    cegis = Cegis(family, verifiers, deadline, workers.emit)
    try:
        return _searched(cegis, blank)
    except Undecided as doubt:
        return replace(_listed(cegis, blank), reason=_refusal(cegis) or str(doubt))


def _refuse_unfit(problem: Problem, family: Family) -> None:
    axiom = problem.axiom
    if any(each.calls_rule for each in problem.predicates):
        raise UsageError(f"{axiom.name} calls its rule, which `synthesize` has yet to find")
    if family.kind != "parameters" and not axiom.keeps_panels:
        raise UsageError(
            f"a rule of the family {family.name} takes one number of reviews, which {axiom.name} varies"
        )
    if family.kind == "table" and (problem.scope.criteria[1] or problem.scope.confidence_scale):
        raise UsageError(f"a table reads only recommendations, but {axiom.name} is to be checked with more")


def _searched(cegis: Cegis, blank: Synthesis) -> Synthesis:
    for point in cegis.members():
        workers.emit(_listed(cegis, blank))
        if cegis.has_neighbour(point):
            return _continuum(cegis, _listed(cegis, blank))
        if len(cegis.found) >= MOST_RULES:
            raise Undecided(f"it stops at {MOST_RULES} rules")
    assert cegis.no_other
    blank = _proved(blank, cegis, cegis.no_other)
    if cegis.found:
        return replace(_listed(cegis, blank), complete=True)
    untold = Impossibility(blank.axioms, reason="the timeout ran out")
    workers.emit(result := replace(blank, verdict="impossible", complete=True, impossibility=untold))
    for impossibility in explanations(cegis):
        workers.emit(result := replace(result, impossibility=impossibility))
    return result


def _continuum(cegis: Cegis, listed: Synthesis) -> Synthesis:
    reason = f"another passes within {NEARBY} of a listed one, so there seems to be a continuum"
    workers.emit(listed := replace(listed, reason=reason))
    try:
        region, theorem = region_of(cegis, min(cegis.deadline, time.monotonic() + SECONDS_FOR_A_REGION))
        listed = _proved(listed, cegis, theorem)
    except Undecided as error:
        return replace(listed, reason=f"{reason}; no region is given, as {error}")
    return replace(listed, region=tuple(map(str, region)), reason="the rules that pass fill the region below")


def _followed(cegis: Cegis) -> list[Followed]:
    return list(dict.fromkeys(each for verifier in cegis.verifiers for each in verifier.followed()))


def _refusal(cegis: Cegis) -> str | None:
    pieces = (template.piecewise for each in _followed(cegis) for template in each.templates.values())
    reasons = (piece.refusal for piece in pieces if piece.unfollowed is not False)
    return next((f"a function cannot be followed, as {reason}" for reason in reasons), None)


def _proved(result: Synthesis, cegis: Cegis, theorem: Theorem) -> Synthesis:
    """No replay guards a statement about every member, so it needs each function followed faithfully."""
    if refusal := _refusal(cegis):
        raise Undecided(refusal)
    lemmas = [lemma for verifier in cegis.verifiers for lemma in verifier.problem.axiom.lemmas]
    return replace(
        result, **trust.grounds(deduce("no other member passes", [theorem], lemmas, _followed(cegis)))
    )


def _listed(cegis: Cegis, blank: Synthesis) -> Synthesis:
    family = cegis.family
    rules = []
    for point in sorted(cegis.found, reverse=family.kind == "weights"):
        values: Any = tuple(map(str, point))
        if family.panels:
            values = dict(
                zip((",".join(map(short_text, each)) for each in family.panels), values, strict=True)
            )
        rules.append(Member(**{family.kind: values}, checks=tuple(cegis.found[point])))
    checks = [check for rule in rules for check in rule.checks]
    warnings = [f"{check.axiom} is vacuous in this scope" for check in checks if check.verdict == "vacuous"]
    warnings += [text for check in checks if family.kind == "parameters" for text in check.warnings]
    warnings += [text for each in cegis.verifiers for text in each.problem.axiom.remarks(blank.scope)]
    verdict: Any = "found" if rules else "unknown"
    return replace(blank, verdict=verdict, rules=tuple(rules), warnings=tuple(dict.fromkeys(warnings)))
