"""Two facts about the linear method. Values are measured from the origin, so none is negative."""

from symagg.claims import Number, Proof, claim, reals


@claim(
    "lemma/non-negative-weights",
    "The aggregated linear function is monotone and not negative.",
    scope="every p, q; all sizes",
    verdict="proved",
    assumes=["induction on the number of criteria"],
)
def non_negative_weights(proof: Proof, *, least_weight: Number = 0) -> None:
    proof.uses("lemma/envelope")  # An aggregated value is at least some reviewer's.
    weight, lower, upper, low_sum, high_sum = reals("weight lower upper low_sum high_sum")
    low, high = low_sum + weight * lower, high_sum + weight * upper
    proof.valid(
        "One more criterion keeps the scores of two ordered vectors in order, and not negative.",
        (low >= 0) & (low <= high),
        given=[weight >= least_weight, lower >= 0, lower <= upper, low_sum >= 0, low_sum <= high_sum],
    )


@claim(
    "lemma/one-review",
    "A reviewer with one review (x, y) has the coefficients y z / |z|^2, where z is x followed by 1.",
    scope="every p; any number of criteria",
    verdict="proved",
)
def one_review(proof: Proof, *, constant: Number = 1) -> None:
    y, x_squared = reals("y x_squared", low=0)
    multiple, z_squared = y / (x_squared + constant), x_squared + 1
    proof.valid("They are not negative and lose nothing.", (multiple >= 0) & (multiple * z_squared == y))
    offset_squared, offset_by_z = reals("offset_squared offset_by_z")
    proof.valid(
        "Any others that lose nothing differ by an offset at right angles to z, and have a larger norm.",
        multiple**2 * z_squared + 2 * multiple * offset_by_z + offset_squared > multiple**2 * z_squared,
        given=[multiple * z_squared + offset_by_z == y, offset_squared > 0],
    )
