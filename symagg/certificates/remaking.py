"""`verify --rule`: asking each verdict's question again, and comparing the obligations with the folder's.

The manifest may come from anyone. So code is taken only from the names that the user gives.
"""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import symagg
from symagg.axioms.names import built_in_axiom
from symagg.certificates.attempts import attempt
from symagg.certificates.certifier import Certifier, Progress, facts_of
from symagg.certificates.folder import MANIFEST, Entry
from symagg.certificates.results import Verified
from symagg.certificates.subjects import OPTIONS_WITH_CODE
from symagg.core.errors import UsageError
from symagg.core.scope import SCOPE_OPTIONS
from symagg.kernel import checker
from symagg.kernel.trust import Obligation
from symagg.rules.names import built_in_rule, place_and_code
from symagg.usercode.identity import UNKNOWN_SOURCE
from symagg.usercode.loading import is_users_code, name_of
from symagg.usercode.namesakes import nearest, unnumbered

OPTIONS_OF = {
    "check": {*SCOPE_OPTIONS, "engine"},
    "compare": {*SCOPE_OPTIONS},
    "bound": {*SCOPE_OPTIONS, "delta"},
    "laws": {"on", "law", "over", "map"},
    "prove": set(),
}
STATED = ("verdict", "statement", "scope", "upper", "element")


class _Differs(Exception):
    pass


class _NotCompared(Exception):
    """Code was not named, or the difference may be a matter of timing."""


@dataclass
class Remaker:
    entries: Sequence[Entry]
    rules: Sequence[Any]
    engine: str | None
    timeout: float
    progress: Progress
    runs: dict[str, tuple[int, Certifier]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if not all(map(_is_well_formed, self.entries)):
            raise UsageError(f"{MANIFEST} holds a call that symagg does not make")
        subjects = dict.fromkeys(map(_asked_of, self.entries))
        self.given = _paired(self.rules, [each["call"] for each in self.entries])
        self.given_for = {name: self.given[name] for name in subjects if name in self.given}
        unused = [rule for rule in self.rules if rule not in self.given.values()]
        if unused and not self.given_for and len(subjects) == 1:
            self.given_for = dict.fromkeys(subjects, unused.pop(0))
        if unused or not self.given_for:
            listed = ", ".join(list(subjects)[:8])
            raise UsageError(
                f"no verdict is about {name_of([*unused, *self.rules][0])}; the folder has {listed}"
            )
        compared = (each["rule"] for each in self.entries if _asked_of(each) in self.given_for)
        self.labels = {*compared, *self.given_for, *map(name_of, self.given_for.values())}
        """A reader takes a verdict under one of these to be about a rule that was named."""

    def compared(self, entry: Entry, verified: Verified) -> Verified:
        asked_of = _asked_of(entry)
        if asked_of not in self.given_for:
            if entry["rule"] not in self.labels:
                return verified
            cause = f"it was asked of {asked_of}, so it also needs --rule {asked_of}"
            return replace(verified, not_compared=f"{verified.rule}, {verified.axiom}: {cause}")
        name = f"{name_of(self.given_for[asked_of])}, {verified.axiom}"
        try:
            return replace(verified, matches_rule=True, certified_anew=self.match(entry))
        except _NotCompared as cause:
            return replace(verified, not_compared=f"{name}: {cause}")
        except _Differs as cause:
            faults = (*verified.faults, f"{name}: {cause}")
            return replace(verified, matches_rule=False, faults=faults, rejected=verified.rejected or 1)

    def match(self, entry: Entry) -> int:
        """How many of the rule's obligations the folder lacks, each of which got a certificate now."""
        exit_code, run = self.run(entry)
        is_one = entry["call"]["command"] in ("check", "compare")
        key = "rule" if entry["call"]["command"] == "prove" else "axiom"
        found = (each for each in run.gathered if is_one or getattr(each[0], key) == entry[key])
        if (again := next(found, None)) is None:
            raise (_Differs if exit_code == 1 else _NotCompared)("it was not proved this time")
        subject, result, obligations = again
        is_edited = sorted(subject.call.source.values()) != sorted(map(str, entry["source"].values()))
        is_edited |= UNKNOWN_SOURCE in subject.call.source.values()
        is_edited |= any(_code_part(name) != _code_part(given) for name, given in self.renamed(entry))
        facts = facts_of(result)
        for label, recorded in ((subject.rule, entry["rule"]), (subject.axiom, entry["axiom"])):
            if unnumbered(recorded) not in (label, self.as_recorded(label, entry)):
                raise _Differs(f"it is listed under {recorded}, but is about {label}")
        for name in STATED:
            if entry.get(name) in (facts.get(name), self.as_recorded(str(facts.get(name)), entry)):
                continue
            is_certain = is_edited or name != "scope"
            raise (_Differs if is_certain else _NotCompared)(f"its {name} is now {facts.get(name)}")
        missing = [each for each in obligations if not _is_listed(each, entry)]
        lack = f"the folder lacks {len(missing)} of its obligations"
        if missing and is_edited:
            raise _Differs(f"its source is another, and {lack}")
        # The same source can give other formulas, as the search picks its methods by the clock.
        if any(attempt(each, each.tables, self.timeout)[0] is None for each in missing):
            raise _NotCompared(f"{lack}, and not all got a certificate")
        return len(missing)

    def renamed(self, entry: Entry) -> list[tuple[str, str]]:
        """The manifest's name for each piece of code, and the user's."""
        given = self.given | self.given_for
        names = (name for name in _names_in(entry["call"]) if name in given)
        return [(unnumbered(name), name_of(given[name])) for name in names]

    def as_recorded(self, label: str, entry: Entry) -> str:
        """With the manifest's names for the code that the user named."""
        for name, given in self.renamed(entry):
            label = label.replace(given, name)
        return label

    def run(self, entry: Entry) -> tuple[int, Certifier]:
        call = entry["call"]
        if (key := json.dumps(call)) not in self.runs:
            first, *others = call["arguments"]
            arguments = [
                self.given_for[first],
                *(self.code_for(each, call["command"], call) for each in others),
            ]
            options = {
                name: self.code_for(value, name, call) if name in OPTIONS_WITH_CODE else value
                for name, value in call["options"].items()
            }
            if "engine" in options:
                if self.engine is None:
                    raise _NotCompared("it also needs --engine")
                options["engine"] = self.engine
            if call["command"] in ("check", "compare"):
                options["look_past"] = False
            run = Certifier(None, self.timeout)
            command = getattr(symagg, call["command"])
            report = command(*arguments, **options, timeout=self.timeout, progress=self.progress, certify=run)
            self.runs[key] = report.exit_code, run
        return self.runs[key]

    def code_for(self, name: str, role: str, call: dict[str, Any]) -> Any:
        if name not in call["code"] and _is_built_in(name, role):
            return name
        rule = self.given.get(name)
        if rule is None or any(self.given.get(each) is rule for each in {*_names_in(call)} - {name}):
            raise _NotCompared(f"it also needs --rule {name}")
        return rule


def _paired(rules: Sequence[Any], calls: list[dict[str, Any]]) -> dict[str, Any]:
    """What stands for each of the manifest's names. Functions of one name are taken in order."""
    names = sorted({name for call in calls for name in _names_in(call)}, key=lambda name: (len(name), name))
    code = {name for call in calls for name in call["code"]}
    given: dict[str, Any] = {rule: rule for rule in rules if rule in names}
    for function in filter(callable, rules):
        free = (name for name in names if name in code and name not in given)
        if name := next((each for each in free if unnumbered(each) == name_of(function)), None):
            given[name] = function
    for rule in [each for each in rules if each not in given.values()]:  # Its file may have moved.
        alike = [name for name in names if _last_part(name) == _last_part(name_of(rule))]
        given |= dict.fromkeys(nearest(name_of(rule), [name for name in alike if name not in given]), rule)
    return given


def _asked_of(entry: Entry) -> Any:
    """The name of the rule, the operator or the claims, as it was given."""
    return entry["call"]["arguments"][0]


def _names_in(call: dict[str, Any]) -> list[str]:
    return [
        *call["arguments"],
        *(value for name, value in call["options"].items() if name in OPTIONS_WITH_CODE),
    ]


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _is_well_formed(entry: Entry) -> bool:
    with suppress(*checker.FAULTS):
        call = entry["call"]
        names = [entry["rule"], entry["axiom"], *_names_in(call), *call["code"], *entry["source"].values()]
        values = [each for value in call["options"].values() for each in _as_list(value)]
        is_flat = isinstance(call["arguments"], list) and all(isinstance(each, str | int) for each in values)
        is_single = len(call["arguments"]) == (2 if call["command"] in ("check", "compare") else 1)
        is_known = call["options"].keys() <= OPTIONS_OF[call["command"]]
        return is_flat and is_single and is_known and all(isinstance(each, str) for each in names)
    return False


def _is_built_in(name: str, role: str) -> bool:
    """As the second argument of that command, or as the value of that option."""
    if is_users_code(name):
        return False
    with suppress(UsageError):
        if role in ("check", "compare"):
            return bool(built_in_axiom(name) if role == "check" else built_in_rule(name))
    return role == "over" and bool(re.fullmatch(r"[\w-]+", name))


def _last_part(name: str) -> str:
    if name.endswith(".py"):
        return Path(name).name
    return place_and_code(name)[1] if ".py:" in name else name


def _code_part(name: str) -> str:
    """Two functions of one file have one source, and differ only in this."""
    return "" if name.endswith(".py") else place_and_code(name)[1]


def _is_listed(obligation: Obligation, entry: Entry) -> bool:
    if obligation.formula is None:
        open_ones = (each for each in entry["obligations"] if not each["certificate"])
        return any(each.get("reason") == obligation.reason for each in open_ones)
    digest = checker.digest(obligation.formula)
    return any(Path(str(each["formula"])).stem == digest for each in entry["obligations"])
