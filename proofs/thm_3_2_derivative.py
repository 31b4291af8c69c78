"""Barceló et al., the proof of Theorem 3.2: how an L(p,p) score moves with one recommendation."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

import symagg
from symagg.claims import Proof, claim, shown


@claim(
    "thm-3.2/derivative",
    "For p = q > 1 and away from ties, C_a ds_a/dy_ib = c_ia delta_ab, where c_ia = |s_a - y_ia|^(p-2) "
    "and C_a is the sum of the c_ka.",
    scope="symbolic p and n",
    verdict="proved",
    assumes=["the implicit function theorem", "convexity makes the optimality conditions sufficient"],
)
def derivative(proof: Proof, *, lowered_by: int = 2) -> None:
    from sympy import Abs, KroneckerDelta, Sum

    derived = symagg.derive("sensitivity")
    s, y, p, n, i, k, a, b = (derived.symbols[name] for name in "sypnikab")

    def c(reviewer: Any) -> Any:
        return Abs(s[a] - y[reviewer, a]) ** (p - lowered_by)

    left, right = Sum(c(k), (k, 1, n)) * derived.results["derivative"], c(i) * KroneckerDelta(a, b)
    sample = {p: 3, s[1]: 0, y[1, 1]: 2, y[2, 1]: -3}
    proof.identity(
        "At one point, with the sums written out, implicit differentiation of the loss gives that.",
        *(side.subs({n: 2, i: 1, a: 1, b: 1}).doit().subs(sample) for side in (left, right)),
    )
    proof.identity("And it does so for symbolic p and n.", left, right)


@claim(
    "thm-3.2/derivative-at-ties",
    "The same formula holds at ties, with c_ia = 0 where y_ia = s_a.",
    scope="exact",
    verdict="refuted",
    assumes=["a continuous function's derivative at a point is the limit of its derivative nearby"],
    corrected="At a tie c_ia is the limit of |s_a - y_ia|^(p-2): 0 only for p > 2, 1 for p = 2, "
    "and infinite for p < 2.",
)
def derivative_at_ties(
    proof: Proof, *, exponents: Sequence[Fraction] = (Fraction(2), Fraction(3, 2))
) -> None:
    from sympy import Abs, Rational, Symbol, limit, sign

    derived = symagg.derive("sensitivity")
    s, y, p, n, i, a, b = (derived.symbols[name] for name in "sypniab")
    reviews, score, near = (0, 1, 2), 1, Symbol("near", positive=True)
    slopes = [derived.results["derivative"].subs({n: 3, i: each, a: 1, b: 1}).doit() for each in (1, 2, 3)]
    place = {s[1]: score, y[1, 1]: reviews[0], y[2, 1]: reviews[1] + near, y[3, 1]: reviews[2]}
    found = []
    for exponent in map(Rational, exponents):
        pull = sum(sign(score - each) * Abs(score - each) ** (exponent - 1) for each in reviews)
        proof.identity(f"At p = {exponent}, the loss of y = {reviews} is flat at s = {score}.", pull, 0)
        weights = [0 if each == score else Abs(score - each) ** (exponent - 2) for each in reviews]
        printed = [weight / sum(weights) for weight in weights]
        true = [limit(slope.subs(p, exponent).subs(place), near, 0) for slope in slopes]
        proof.fact(f"The derivatives are {shown(true)}, not {shown(printed)}.", true != printed)
        found.append(f"{shown(true)} at p = {exponent}")
    proof.refuted(
        f"For y = {reviews} it gives {shown(printed)}, but the derivatives are {' and '.join(found)}."
    )
