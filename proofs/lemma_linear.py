"""Facts about the linear method. Values are measured from the origin, so none is negative."""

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


@claim(
    "lemma/own-fit",
    "A lone reviewer's scores are her fitted values, and raising one recommendation never lowers its own.",
    scope="every p; all sizes",
    verdict="proved",
)
def own_fit(proof: Proof, *, direction: Number = 1) -> None:
    proof.uses("lemma/envelope")  # With one row, each aggregation returns that row.
    proof.uses(
        "lemma/comparison"
    )  # Suppose that the new fitted value is the lower. Then this gives `crossed`.
    old_on_old, old_on_new, new_on_old, new_on_new = reals("old_on_old old_on_new new_on_old new_on_new")
    old_rest, new_rest = reals("old_rest new_rest")
    crossed = direction * (new_on_old + old_on_new) <= direction * (old_on_old + new_on_new)
    spare_on_old = new_on_old + new_rest - (old_on_old + old_rest)
    spare_on_new = old_on_new + old_rest - (new_on_new + new_rest)
    proof.valid(
        "Each function, with its loss on that review and on the rest, would be a minimiser on both profiles.",
        (spare_on_old == 0) & (spare_on_new == 0),
        given=[crossed, spare_on_old >= 0, spare_on_new >= 0],
    )
    proof.uses("lemma/unique-solution")  # So both have the least norm of the two, and they are the same.
