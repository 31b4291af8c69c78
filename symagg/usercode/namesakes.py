"""Telling apart functions of one name, in a report and in what was stored."""

import os
import re
from collections.abc import Sequence
from itertools import takewhile
from pathlib import Path
from typing import Any

from symagg.rules.names import place_and_code
from symagg.usercode.loading import name_of


def name_among(named: Any, others: Sequence[Any]) -> str:
    """The second lambda is `<lambda> #2`. Text keeps its name, so a function beside `mean` is `mean #2`."""
    name = name_of(named)
    if isinstance(named, str):
        return name
    earlier = takewhile(lambda each: each is not named, others)
    count = (name in others) + sum(callable(each) and name_of(each) == name for each in earlier)
    return f"{name} #{count + 1}" if count else name


def unnumbered(text: str) -> str:
    return re.sub(r" #\d+$", "", text)


def nearest(name: str, stored: Sequence[str]) -> list[str]:
    """Those whose path ends most like this one's, as a file may have been named from another folder."""
    here = Path(os.path.abspath(_place(name))).parts

    def likeness(other: str) -> tuple[int, bool]:
        there = Path(_place(other)).parts
        shared = sum(here[-count:] == there[-count:] for count in range(1, len(there) + 1))
        return shared, shared == len(there) > 0

    best = max(map(likeness, stored), default=None)
    return [each for each in stored if likeness(each) == best]


def _place(name: str) -> str:
    return name if name.endswith(".py") else place_and_code(name)[0]
