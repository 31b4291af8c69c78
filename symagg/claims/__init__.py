"""What a file in `proofs/` is written with. `docs/claims.md` shows how to add a claim."""

from symagg.algebra.carriers import is_in
from symagg.claims.catalogue import claim, not_checkable
from symagg.claims.proof import Proof, reals, shown
from symagg.claims.proving import attempt
from symagg.logic import Truth, all_of, any_of, ascending, at_most, choose, implies, negation
from symagg.profile import Number
from symagg.smt.terms import apply

__all__ = [
    "Number",
    "Proof",
    "Truth",
    "all_of",
    "any_of",
    "apply",
    "ascending",
    "at_most",
    "attempt",
    "choose",
    "claim",
    "implies",
    "is_in",
    "negation",
    "not_checkable",
    "reals",
    "shown",
]
