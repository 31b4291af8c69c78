"""Haenni: n opinions combine by a product formula."""

from functools import reduce

from symagg.claims import Number, Proof, choose, claim, reals
from symagg.opinion import E, Opinion, Z, combine, combine_all, same


@claim(
    "opinion/n-ary-formula",
    "With B, D and I the products of b + i, d + i and i, and K = B + D - I, repeated combination gives "
    "((B - I)/K, (D - I)/K, I/K), or z where K is 0.",
    scope="every n; all real opinions, and z",
    verdict="proved",
    assumes=["induction on the number of reviews"],
)
def n_ary_formula(proof: Proof, *, shared: Number = 1) -> None:
    def formula(B: Number, D: Number, I: Number) -> Opinion:  # noqa: E741
        K = B + D - shared * I
        masses = (B - shared * I, D - shared * I, I)
        return Opinion(*(choose(K == 0, z, mass / K) for z, mass in zip(Z, masses, strict=True)))

    B, D, I, b, d = reals("B D I b d", low=0)  # noqa: E741
    i = 1 - b - d
    products = (B * (b + i), D * (d + i), I * i)
    invariant = [B >= I, D >= I, i >= 0]
    proof.valid(
        "With no opinions, the products are 1 and the formula gives e.",
        same(formula(B, D, I), E),
        given=[B == 1, D == 1, I == 1],
    )
    proof.valid(
        "One more opinion keeps B and D at or above I, and I at or above 0.",
        (products[0] >= products[2]) & (products[1] >= products[2]) & (products[2] >= 0),
        given=invariant,
    )
    proof.valid(
        "Combining the formula with one more opinion gives the formula with one more factor.",
        same(combine(formula(B, D, I), (b, d, i)), formula(*products)),
        given=invariant,
    )
    proof.uses("opinion/zero")
    proof.for_all_opinions(
        "`combine_all` is that formula, z included: on three opinions it is repeated combination.",
        lambda x, y, w: same(combine_all([x, y, w]), reduce(combine, [y, w], x)),
    )
