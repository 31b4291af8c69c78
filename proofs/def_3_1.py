"""Barceló et al., the remark after Definition 3.1."""

from fractions import Fraction

from symagg.claims import (
    Number,
    Proof,
    approximate_strategy_proofness,
    claim,
    equivalent,
    implies,
    keeps,
    reals,
)

from .lemma_linear_bounds import any_misreport


@claim(
    "def-3.1",
    "(0,0)-strategy-proofness is Strategy-proofness.",
    scope="any rule; all sizes",
    verdict="proved",
)
def zero_is_exact(proof: Proof, *, epsilon: Number = Fraction(0), delta: Number = Fraction(0)) -> None:
    before, after = reals("before after", low=0)
    approximately, exactly = implies(before >= delta, after >= (1 - epsilon) * before), after >= before
    proof.valid("They say the same of any two distances.", equivalent(approximately, exactly))
    for papers in range(1, 5):
        s = any_misreport(papers)
        approximately = keeps(approximate_strategy_proofness(epsilon, delta), s)
        exactly = keeps("strategy-proofness", s)
        proof.valid(
            f"So do the two axioms as they are checked, at m = {papers}, whatever the scores are.",
            equivalent(approximately, exactly),
        )
