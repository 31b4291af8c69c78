"""Haenni: the opinions, with z, are a commutative monoid that has a zero."""

from collections.abc import Callable

from symagg.claims import Proof, claim, is_in
from symagg.opinion import E, N, Opinion, P, Triple, Z, combine, same

EVERY_OPINION = "all real opinions, and z"

Operator = Callable[[Triple, Triple], Triple]


@claim(
    "opinion/closure",
    "The opinions with z are closed under combination, and the denominator is 0 only for p with n.",
    scope=EVERY_OPINION,
    verdict="proved",
)
def closure(proof: Proof, *, opposite: Opinion = N) -> None:
    proof.for_all_opinions("The result is an opinion or z.", lambda x, y: is_in("general", combine(x, y)))
    proof.for_all_opinions(
        "If 1 - b1 d2 - d1 b2 is 0, the two are p and n.",
        lambda x, y: (same(x, P) & same(y, opposite)) | (same(x, opposite) & same(y, P)),
        given=lambda x, y: (x.i >= 0) & (y.i >= 0) & (1 - x.b * y.d - x.d * y.b == 0),
    )
    proof.equal("Those combine to z.", combine(P, opposite), Z)


@claim("opinion/commutativity", "Combination is commutative.", scope=EVERY_OPINION, verdict="proved")
def commutativity(proof: Proof, *, times: Operator = combine) -> None:
    proof.for_all_opinions("x * y = y * x.", lambda x, y: same(times(x, y), times(y, x)))


@claim("opinion/associativity", "Combination is associative.", scope=EVERY_OPINION, verdict="proved")
def associativity(proof: Proof, *, times: Operator = combine) -> None:
    proof.for_all_opinions(
        "(x * y) * w = x * (y * w).", lambda x, y, w: same(times(times(x, y), w), times(x, times(y, w)))
    )


@claim("opinion/identity", "e = (0, 0, 1) is the identity.", scope=EVERY_OPINION, verdict="proved")
def identity(proof: Proof, *, e: Opinion = E) -> None:
    proof.for_all_opinions("e * x = x * e = x.", lambda x: same(combine(e, x), x) & same(combine(x, e), x))


@claim("opinion/zero", "z = (1, 1, -1) is the zero.", scope=EVERY_OPINION, verdict="proved")
def zero(proof: Proof, *, z: Opinion = Z) -> None:
    proof.for_all_opinions("z * x = x * z = z.", lambda x: same(combine(z, x), z) & same(combine(x, z), z))
