"""What the encodings for continuity rest on."""

from symagg.claims import Number, Proof, all_of, claim, implies, reals


@claim(
    "lemma/limits",
    "A comparison that keeps its outcome along a sequence holds weakly in the limit. So the order of the "
    "score vectors near a profile refines the order at it, and for one order L(p,q) is continuous.",
    scope="all sizes; p, q > 1, and p = q = 1",
    verdict="proved",
    assumes=[
        "any sequence has a subsequence on which each of finitely many comparisons keeps its outcome",
        "sums, products, roots, sorting, and division away from 0 are continuous",
        "the only minimiser of a continuous loss on a compact set moves continuously with the data (Berge); "
        "for p = q = 1 the tie-break is the only minimiser of the tilted loss",
    ],
)
def limits(proof: Proof, *, strictly: bool = False, errors: Number = 2) -> None:
    limit, term, bound = reals("limit term bound")
    # A limit on the wrong side of the bound has a whole neighbourhood there, which the terms enter.
    is_near = abs(term - limit) <= abs(limit - bound) / 2
    for side, text in ((1, "at most"), (-1, "at least")):
        within = side * limit < side * bound if strictly else side * limit <= side * bound
        kept = side * term <= side * bound
        proof.valid(f"Terms {text} a bound have a limit {text} that bound.", within, given=[is_near, kept])
    a, b, a_near, b_near = reals("a b a_near b_near")
    are_near = all_of(abs(near - value) <= abs(a - b) / 3 for near, value in ((a_near, a), (b_near, b)))
    proof.valid(
        "Criteria in order nearby are in order in the limit.",
        implies(a_near <= b_near, a <= b),
        given=[are_near],
    )
    old_best, old_other, new_best, new_other, error = reals("old_best old_other new_best new_other error")
    proof.valid(
        "If the loss moves by at most an error, a new minimiser is nearly an old one.",
        old_other <= old_best + errors * error,
        given=[abs(new_best - old_best) <= error, abs(new_other - old_other) <= error, new_other <= new_best],
    )
