"""Prove or refute properties of the rules that turn reviews into scores."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from symagg.errors import InternalError, SymaggError, UsageError
from symagg.profile import Profile, Review

if TYPE_CHECKING:
    from symagg.algebra.derivations import derive
    from symagg.algebra.monoid_laws import laws
    from symagg.claims.proving import prove
    from symagg.conference.auditing import audit
    from symagg.conference.ranking import rank
    from symagg.explore.bounds import bound
    from symagg.explore.synthesis import synthesize
    from symagg.fixtures.conformance import conform
    from symagg.fixtures.regeneration import regenerate
    from symagg.numeric.serving import engine
    from symagg.search.checking import check, compare, table

__version__ = "0.1.0"

# Loaded on first use, so that a command pays only for the libraries that it needs.
_HOME_OF = {
    "audit": "symagg.conference.auditing",
    "bound": "symagg.explore.bounds",
    "check": "symagg.search.checking",
    "compare": "symagg.search.checking",
    "conform": "symagg.fixtures.conformance",
    "derive": "symagg.algebra.derivations",
    "engine": "symagg.numeric.serving",
    "laws": "symagg.algebra.monoid_laws",
    "prove": "symagg.claims.proving",
    "rank": "symagg.conference.ranking",
    "regenerate": "symagg.fixtures.regeneration",
    "synthesize": "symagg.explore.synthesis",
    "table": "symagg.search.checking",
}

__all__ = [
    "InternalError",
    "Profile",
    "Review",
    "SymaggError",
    "UsageError",
    "audit",
    "bound",
    "check",
    "compare",
    "conform",
    "derive",
    "engine",
    "laws",
    "prove",
    "rank",
    "regenerate",
    "synthesize",
    "table",
]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in _HOME_OF:
            raise AttributeError(f"module 'symagg' has no attribute {name!r}")
        return getattr(import_module(_HOME_OF[name]), name)

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
