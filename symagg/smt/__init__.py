"""Symbolic terms, and the solver that decides formulas about them."""
