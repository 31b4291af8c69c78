"""What a certified verdict is about, and the call that makes its obligations again."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from symagg import __version__
from symagg.usercode.identity import UNKNOWN_SOURCE, source_digests
from symagg.usercode.loading import is_users_code
from symagg.usercode.namesakes import name_among

OPTIONS_WITH_CODE = ("assume", "over", "map")


@dataclass(frozen=True)
class Call:
    """Of a public function. It is made before the work, so its digests are of the files that then run."""

    command: str
    arguments: Sequence[Any]
    options: Mapping[str, Any]
    among: Sequence[Any] = ()
    """The rules and axioms of the whole command, where it made several calls."""
    source: dict[str, str] = field(init=False)

    def __post_init__(self) -> None:
        digests = {
            self.name(each) if callable(each) else label: digest
            for each in self.code
            for label, digest in source_digests(each).items()
        }
        if self.options.get("engine"):
            digests["the engine"] = UNKNOWN_SOURCE
        if not digests:
            built_in = str(self.arguments[0])
            digests = {built_in: hashlib.sha256(f"symagg {__version__}: {built_in}".encode()).hexdigest()}
        object.__setattr__(self, "source", digests)

    @property
    def named(self) -> list[Any]:
        named = [*self.arguments, *(self.options.get(name) for name in OPTIONS_WITH_CODE)]
        return [each for each in named if each is not None]

    @property
    def code(self) -> list[Any]:
        return [*filter(is_users_code, self.named)]

    def name(self, named: Any) -> str:
        """No two share one, or `verify` would let one function stand for both."""
        return name_among(named, [*self.among, *(each for each in self.named if each not in self.among)])

    @cached_property
    def as_json(self) -> dict[str, Any]:
        options = {
            name: self.name(value) if callable(value) else _as_flag(name, value)
            for name, value in self.options.items()
            if value is not None
        }
        return {
            "command": self.command,
            "arguments": [*map(self.name, self.arguments)],
            "options": options,
            "code": [*map(self.name, self.code)],
        }


@dataclass(frozen=True)
class Subject:
    rule: str
    axiom: str
    call: Call


def _as_flag(name: str, value: Any) -> Any:
    """As it would be typed."""
    if isinstance(value, range):
        value = list(value) if name.endswith("scale") else (value.start, value.stop - 1)
    if isinstance(value, tuple):
        parts = ["" if each is None else str(each) for each in value]
        return "..".join(parts) if len(parts) == 2 else ",".join(parts)
    if isinstance(value, list):
        return [_as_flag(name, each) for each in value]
    return value if isinstance(value, int) else str(value)
