"""The cases in which the aggregation step has a formula, or is that of a simpler loss."""

from fractions import Fraction

from symagg.claims import Number, Proof, choose, claim, implies, reals

from .lemma_optimality import TANGENTS


@claim("lemma/mean", "One paper's L(2,2) score is the mean.", scope="symbolic n", verdict="proved")
def mean(proof: Proof, *, extra: Number = 0) -> None:
    n, total, squares, other = reals("n total squares other")

    def loss(score: Number) -> Number:
        return n * score**2 - 2 * score * total + squares

    score = total / (n + extra)
    proof.valid("Any other score loses more.", loss(other) > loss(score), given=[n >= 1, other != score])


@claim(
    "lemma/left-median",
    "One paper's L(1,1) score is the value of rank (n - 1) // 2, counting from 0.",
    scope="symbolic n",
    verdict="proved",
    assumes=[TANGENTS],
)
def left_median(proof: Proof, *, shift: Number = 0) -> None:
    n, rank, below, up_to = reals("n rank below up_to", low=0)
    given = [(2 * rank == n - 1 + shift) | (2 * rank == n - 2 + shift), below <= rank, up_to >= rank + 1]
    proof.valid("Going up leaves at least as many values as it nears.", up_to >= n - up_to, given=given)
    proof.valid(
        "Going down leaves more than it nears: it is the least minimiser.", n - below > below, given=given
    )
    proof.uses("lemma/tilt")


@claim(
    "lemma/one-row-or-column",
    "With one reviewer L(p,q) is L(p,p), and with one review for each reviewer it is L(q,q).",
    scope="every p, q; all sizes",
    verdict="proved",
)
def one_row_or_column(proof: Proof, *, exchanged: bool = False) -> None:
    import sympy

    total, size, p, q = sympy.symbols("total size p q", positive=True)
    of_row, of_column = (q, p) if exchanged else (p, q)
    proof.equal("One row's loss is its p-norm.", (total ** (q / p)) ** (1 / q), total ** (1 / of_row))
    proof.equal("A row of one residual adds its q-th power.", (size**p) ** (q / p), size**of_column)


@claim(
    "lemma/midpoint",
    "For two reviewers and q > 1, the minimisers are the points half their distance from each. "
    "For p > 1 that is only the midpoint.",
    scope="every p, and q > 1; any number of papers",
    verdict="proved",
    assumes=[TANGENTS, "the p-norm obeys the triangle inequality"],
)
def midpoint(proof: Proof, *, share: Number = Fraction(1, 2)) -> None:
    proof.uses("lemma/abstract-slope")
    first, second, apart, slope = reals("first second apart slope", low=0)
    at_first, at_second, at_half = reals("at_first at_second at_half")
    half = share * apart
    tangents = [
        (loss >= at_half + slope * (distance - half))
        & implies(distance != half, loss > at_half + slope * (distance - half))
        for distance, loss in ((first, at_first), (second, at_second))
    ]
    proof.valid(
        "A strictly convex loss of two distances is no more than at the midpoint only if both are halves.",
        (first == half) & (second == half),
        given=[first + second >= apart, *tangents, at_first + at_second <= 2 * at_half],
    )
    score, y, z = reals("score y z")
    proof.valid(
        "For p > 1 that holds for each paper's term too, and leaves one score.",
        score == (y + z) / 2,
        given=[abs(score - y) == share * abs(y - z), abs(score - z) == share * abs(y - z)],
    )


@claim(
    "lemma/segment",
    "For two reviewers and q = 1 < p, the scores are the point of least norm on the segment between theirs.",
    scope="every p > 1; any number of papers",
    verdict="proved",
    assumes=["for p > 1, the triangle inequality is an equality only on the segment (Minkowski)"],
)
def segment(proof: Proof, *, sign: Number = 1) -> None:
    share, other = reals("share other", low=0, high=1)
    start_squared, start_by_step, step_squared = reals("start_squared start_by_step step_squared")

    def squared_norm(at: Number) -> Number:
        return start_squared + 2 * at * start_by_step + at**2 * step_squared

    rise = sign * (start_by_step + share * step_squared)
    proof.valid(
        "Where the norm rises in each direction that stays on the segment, it is least.",
        squared_norm(other) > squared_norm(share),
        given=[
            step_squared > 0,
            other != share,
            implies(share > 0, rise <= 0),
            implies(share < 1, rise >= 0),
        ],
    )
    (best,) = reals("best", low=0, high=1)
    free = -start_by_step / step_squared
    rise = start_by_step + best * step_squared
    proof.valid(
        "There is such a point.",
        implies(best > 0, rise <= 0) & implies(best < 1, rise >= 0),
        given=[step_squared > 0, best == choose(free < 0, 0, choose(free > 1, 1, free))],
    )
