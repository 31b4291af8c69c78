"""Barceló et al., Theorem 3.4: the mean is approximately strategy-proof.

One paper on [0, 1]. A reviewer who believes y reports r. The other n - 1 reviewers matter only through
their mean, which lies in [0, 1] too, so n can be any real number from 1 up.
"""

from symagg.claims import Number, Proof, claim, reals


def distance(n: Number, y: Number, others: Number, report: Number) -> Number:
    """From the mean to the reviewer's true recommendation."""
    return abs((report + (n - 1) * others) / n - y)


@claim(
    "thm-3.4",
    "On [0, 1], the mean of n recommendations is (1/(n delta), delta)-strategy-proof.",
    scope="symbolic n and delta; one paper",
    verdict="proved",
)
def mean_is_approximately_strategy_proof(proof: Proof, *, numerator: Number = 1) -> None:
    n, delta = reals("n delta")
    y, others, report = reals("y others report", low=0, high=1)
    honest, manipulated = distance(n, y, others, y), distance(n, y, others, report)
    proof.valid(
        "From delta away or more, no report gains more than the share 1/(n delta) of the distance.",
        manipulated >= (1 - numerator / (n * delta)) * honest,
        given=[n >= 1, delta > 0, honest >= delta],
    )
