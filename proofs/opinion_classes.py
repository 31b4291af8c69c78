"""Haenni: the classes of opinions that are monoids of their own, and their orders."""

from collections.abc import Callable, Mapping
from functools import partial

from symagg.claims import Number, Proof, Truth, any_of, claim, implies, is_in, negation
from symagg.opinion import E, N, Opinion, P, U, Z, combine, same

NAMES = {E: "e", P: "p", N: "n", U: "u", Z: "z"}
TABLE = {
    "non-negative": (E, P),
    "non-positive": (E, N),
    "simple-non-negative": (E, P),
    "simple-non-positive": (E, N),
    "indifferent": (E, U),
    "bayesian": (U, Z),
}


def monoid(proof: Proof, *, name: str, identity: Opinion, zero: Opinion) -> None:
    proof.uses("opinion/commutativity", "opinion/associativity")
    proof.for_all_opinions("The class is closed.", lambda x, y: is_in(name, combine(x, y)), on=name)
    proof.fact("It holds the identity and the zero.", is_in(name, identity) and is_in(name, zero))
    proof.for_all_opinions("The identity changes nothing.", lambda x: same(combine(identity, x), x), on=name)
    proof.for_all_opinions("Nothing changes the zero.", lambda x: same(combine(zero, x), zero), on=name)


for name, (identity, zero) in TABLE.items():
    claim(
        f"opinion/monoid/{name}",
        f"The {name} opinions are a commutative monoid "
        f"with identity {NAMES[identity]} and zero {NAMES[zero]}."
        + ("" if identity == E else " It is no submonoid, since its identity is not e."),
        scope=f"all real {name} opinions{', and z' if zero == Z else ''}",
        verdict="proved",
    )(partial(monoid, name=name, identity=identity, zero=zero))


@claim(
    "opinion/bayesian-group",
    "The Bayesian opinions other than p, n and z are a commutative group.",
    scope="all real Bayesian opinions",
    verdict="proved",
)
def bayesian_group(proof: Proof, *, left_out: tuple[Opinion, ...] = (P, N, Z)) -> None:
    def member(x: Opinion) -> Truth:
        return is_in("bayesian", x) & negation(any_of(same(x, each) for each in left_out))

    def has_inverse(x: Opinion) -> Truth:
        inverse = Opinion(x.d, x.b, x.i)
        return member(inverse) & same(combine(x, inverse), U)

    proof.uses("opinion/monoid/bayesian")
    proof.fact("The identity u is a member.", member(U))
    proof.for_all_opinions(
        "The members are closed.",
        lambda x, y: member(combine(x, y)),
        on="bayesian",
        given=lambda x, y: member(x) & member(y),
    )
    proof.for_all_opinions("The inverse of (b, d, 0) is (d, b, 0).", has_inverse, on="bayesian", given=member)


Key = Callable[[Opinion], Number]
NATURAL_ORDERS: dict[str, Key] = {
    "simple-non-negative": lambda x: x.b,
    "simple-non-positive": lambda x: x.d,
    "indifferent": lambda x: x.b,
    "bayesian": lambda x: x.b,
}


@claim(
    "opinion/total-orders",
    "The natural orders on the two simple classes, the indifferent and the Bayesian opinions are total, "
    "and combination respects them.",
    scope="all real opinions of those classes, apart from products equal to z",
    verdict="proved",
)
def total_orders(proof: Proof, *, orders: Mapping[str, Key] = NATURAL_ORDERS) -> None:
    for name, key in orders.items():

        def is_respected(x: Opinion, y: Opinion, w: Opinion, key: Key = key) -> Truth:
            lower, upper = combine(x, w), combine(y, w)
            return same(lower, Z) | same(upper, Z) | implies(key(x) <= key(y), key(lower) <= key(upper))

        proof.for_all_opinions(
            f"One real number tells {name} opinions apart, so it orders them totally.",
            lambda x, y, key=key: same(x, Z) | same(y, Z) | implies(key(x) == key(y), same(x, y)),
            on=name,
        )
        proof.for_all_opinions("If x is at most y, then x * w is at most y * w.", is_respected, on=name)
