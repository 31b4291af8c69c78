"""The axioms, each written once, over numbers of any kind."""

from symagg.axioms.base import Axiom, Situation
from symagg.axioms.names import DEFAULT_AXIOMS, built_in_axiom

__all__ = ["DEFAULT_AXIOMS", "Axiom", "Situation", "built_in_axiom"]
