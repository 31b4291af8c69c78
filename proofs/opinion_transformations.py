"""Haenni: the transformations g, h and p, from opinions to Bayesian opinions."""

from collections.abc import Callable
from functools import partial
from typing import Any

from symagg.claims import Proof, Truth, claim, negation, shown
from symagg.opinion import E, Opinion, U, belief, combine, pignistic, plausibility, same

from .opinion_monoid import EVERY_OPINION

Transformation = Callable[[Opinion], Any]


def commutes(f: Transformation, x: Opinion, y: Opinion) -> Truth:
    return same(f(combine(x, y)), combine(f(x), f(y)))


@claim(
    "opinion/plausibility-is-combination",
    "h(x) is x combined with u.",
    scope=EVERY_OPINION,
    verdict="proved",
)
def plausibility_is_combination(proof: Proof, *, h: Transformation = plausibility) -> None:
    proof.for_all_opinions("h(x) = x * u.", lambda x: same(h(x), combine(x, U)))


@claim(
    "opinion/homomorphism/plausibility",
    "h is a homomorphism onto the Bayesian opinions, with h(z) = z.",
    scope=EVERY_OPINION,
    verdict="proved",
)
def plausibility_is_homomorphism(proof: Proof, *, h: Transformation = plausibility) -> None:
    proof.equal("h takes the identity e to the identity u.", h(E), U)
    proof.for_all_opinions("h(x * y) = h(x) * h(y).", lambda x, y: commutes(h, x, y))
    proof.for_all_opinions("It fixes each Bayesian opinion.", lambda x: same(h(x), x), on="bayesian")


def is_no_homomorphism(proof: Proof, *, f: Transformation) -> None:
    x, y = proof.opinions_where(
        "f(x * y) is not f(x) * f(y).", lambda x, y: negation(commutes(f, x, y)), on="uncertain"
    )
    proof.refuted(
        f"For x = {shown(x)} and y = {shown(y)}, combining first gives {shown(f(combine(x, y)))}, "
        f"and transforming first gives {shown(combine(f(x), f(y)))}."
    )


for letter, f in (("g", belief), ("p", pignistic)):
    claim(
        f"opinion/homomorphism/{f.__name__}",
        f"{letter} is a homomorphism. (Haenni does not claim this.)",
        scope=EVERY_OPINION,
        verdict="refuted",
        corrected="Of the three, only h is. With the others, combine first and transform last.",
    )(partial(is_no_homomorphism, f=f))


@claim(
    "opinion/belief-is-total",
    "g maps every opinion to a Bayesian one.",
    scope=EVERY_OPINION,
    verdict="refuted",
    corrected="g has a value on every opinion but e.",
)
def belief_is_total(proof: Proof) -> None:
    (x,) = proof.opinions_where("Its denominator b + d can be 0.", lambda x: x.b + x.d == 0)
    proof.fact("There g has no value.", belief(x) is None)
    proof.for_all_opinions("That happens only at e.", lambda x: same(x, E), given=lambda x: x.b + x.d == 0)
    proof.refuted(f"At {shown(x)}, g is 0/0.")
