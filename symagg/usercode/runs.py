"""One run of a user's function over the reals: its decisions, its limits, and whether it was followed."""

import re
import sys
from collections.abc import Callable
from contextvars import ContextVar
from types import FrameType
from typing import Any, NamedTuple, NoReturn

from symagg.core.profile import Number
from symagg.logic import Truth
from symagg.usercode.loading import describe_line

MOST_STEPS = 100_000
"""Turns of a loop, and calls, in one run."""

IN_PATTERN = "in a pattern: "
"""A `case` can hold no call, so there the name of each attribute gets this prefix."""

HOOKS = "_symagg_hooks"
"""The one name that rewritten code has beyond the user's own."""


class NotFollowed(BaseException):
    """The function did something that is not known to be followed exactly.

    It is no `Exception`, and the run remembers it, so that the user's code cannot catch it to any effect.
    """


class Branch(NamedTuple):
    filename: str
    line: int
    column: int
    taken: bool
    target_line: int
    """Where the code goes on after this outcome."""


class Elementary(NamedTuple):
    """For one kind of number. `power` takes a base of at least 0, and a fraction above 0."""

    exp: Callable[[Any], Any]
    log: Callable[[Any], Any]
    power: Callable[[Any, Any], Any]


class Run:
    """A run on exact numbers. A run on symbolic ones overrides `decide` and `arbitrary`."""

    rewriter: Any = None
    """What rewrites the user's functions for this run, if not the usual class."""
    minimiser: Callable[..., list[Number]] | None = None
    """What stands for `argmin` in this run, if not the exact evaluator."""
    fit: Callable[..., list[Number]] | None = None
    """The same for `monotone_fit`."""
    summand: Callable[[Callable[[], Any]], Any] | None = None
    """While a loss is followed, what computes each of its summands."""
    has_exact_logarithms = False
    """Whether `exp` and `log` of a constant are exact too, and not read as floats."""

    def __init__(self, root: Callable[[Any, int], Number], elementary: Elementary | None = None) -> None:
        self.root, self.elementary = root, elementary
        self.is_smooth = False
        """Whether it has used `elementary`. Without that, `exp` and the like of a score are not followed."""
        self.admit: Callable[[Any], Any] = lambda value: refuse("it uses a value from outside")
        self.check_unchanged: Callable[[], None] = lambda: None
        """Refuses a function that has changed such a value."""
        """Gives what stands for a value from outside the function. Set by whoever reads the function."""
        self.refusal: str | None = None
        self.reached: set[Branch] = set()
        self.missed: set[Branch] = set()
        self.orders: dict[tuple[str, ...], list[Any] | None] = {}
        """For names put into a set one by one, the order in which they come out in this run."""
        self.steps = 0
        self.approximations: list[Any] = []
        """The constants so far that have no exact form."""
        self.ledger: dict[float, Number | None] | None = None
        """While a module's constants are traced, the exact value of each float that turns up."""
        self.rounded = False
        """Whether floats would have rounded some number so far."""
        self.fragile = False
        """Whether such rounding could have tipped a comparison."""

    def decide(self, condition: Truth) -> bool:
        return bool(condition)

    def objection_to(self, error: BaseException) -> str:
        """To an error that the untouched function may not raise."""
        if keyword := re.search(r"unexpected keyword argument '(\w+)'", str(error)):
            return f"it passes `{keyword[1]}=`"
        return f"following it raised {type(error).__name__}"

    def may_overflow(self, value: Number) -> bool:
        """Of a symbolic number."""
        return False

    def may_underflow(self, value: Number) -> bool:
        """Of a symbolic number that is never 0 over the reals."""
        return False

    def smoothly(self) -> Elementary:
        assert self.elementary
        self.is_smooth = True
        return self.elementary

    def arbitrary(self) -> bool | None:
        """A choice that Python leaves open, such as the order of a set. None lets Python make it."""
        return None

    def step(self, passed: Any = None) -> Any:
        self.steps += 1
        if self.refusal is not None or self.steps > MOST_STEPS:
            refuse(f"it takes more than {MOST_STEPS:,} steps")
        return passed


active: ContextVar[Run | None] = ContextVar("active run", default=None)


def current() -> Run:
    run = active.get()
    assert run is not None
    return run


def is_symbolic(value: Number) -> bool:
    return hasattr(value, "serial")


def decide(condition: Truth) -> bool:
    return condition if isinstance(condition, bool) else current().decide(condition)


def every_order(items: list[Any]) -> list[Any] | None:
    """The items in an order that Python leaves open, each on a path of its own. None on exact numbers."""
    rest, order = list(items), []
    while rest:
        index = 0
        while index < len(rest) - 1 and not (chosen := current().arbitrary()):
            if chosen is None:
                return None
            index += 1
        order.append(rest.pop(index))
    return order


def users_line() -> str | None:
    frame: FrameType | None = sys._getframe()
    while frame and HOOKS not in frame.f_globals:
        frame = frame.f_back
    return describe_line(frame.f_code.co_filename, frame.f_lineno) if frame else None


def refuse(reason: str, place: str | None = None) -> NoReturn:
    run = current()
    if run.refusal is None:
        place = place or users_line()
        run.refusal = f"{reason} ({place})" if place else reason
    raise NotFollowed(run.refusal)


class Opaque:
    """A stand-in has another hash and another text than what it stands for, so both are refused."""

    __slots__ = ()
    described = "an object"

    def __hash__(self) -> int:
        refuse(f"it hashes {self.described}")

    def __repr__(self) -> str:
        if active.get() is None:
            return f"<{self.described}>"
        refuse(f"it turns {self.described} into text")

    def __format__(self, specification: str) -> str:
        return repr(self)


class Namespace(Opaque):
    """A module, a class or an object, which itself decides what each attribute gives."""

    def admit_attribute(self, name: str) -> Any:
        raise NotImplementedError

    def __getattr__(self, name: str) -> Any:
        if not name.startswith(IN_PATTERN):
            raise AttributeError(name)
        return self.admit_attribute(name.removeprefix(IN_PATTERN))
