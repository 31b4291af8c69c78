"""Barceló et al., Section 3.1: two pairs of papers that L(1,1) cannot tell apart."""

from collections.abc import Sequence

from symagg.claims import Number, Proof, claim, implies, reals

PAIRS = (((8, 8, 3, 8), (8, 8, 9, 8)), ((3, 1, 4), (2, 3, 9)))


def loss(recommendations: Sequence[int], score: Number) -> Number:
    return sum(abs(each - score) for each in recommendations)


@claim(
    "sec-3.1/median-examples",
    "L(1,1) gives (8, 8, 3, 8) and (8, 8, 9, 8) the same score, 8, and (3, 1, 4) and (2, 3, 9) the same, 3.",
    scope="exact",
    verdict="proved",
)
def median_examples(proof: Proof, *, scores: Sequence[int] = (8, 3)) -> None:
    (other,) = reals("other")
    for pair, score in zip(PAIRS, scores, strict=True):
        for paper in pair:
            proof.valid(
                f"{score} is the one minimiser of the loss for {paper}.",
                implies(other != score, loss(paper, other) > loss(paper, score)),
            )
