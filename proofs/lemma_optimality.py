"""Why the optimality conditions say "least loss, then least norm", and nothing else."""

from itertools import combinations

from symagg.claims import Number, Proof, Truth, all_of, any_of, ascending, choose, claim, implies, reals

MULTIPLIERS = "a convex function has multipliers at its minimum on a polyhedron (Karush, Kuhn and Tucker)"
TANGENTS = "a convex function lies above its tangents, and a strictly convex one touches each only once"


def is_absolute_slope(slope: Number, residual: Number, weight: Number) -> Truth:
    return all_of(
        [
            abs(slope) <= weight,
            implies(residual > 0, slope == weight),
            implies(residual < 0, slope == -weight),
        ]
    )


@claim(
    "lemma/optimality-conditions",
    "Values minimise the loss just when its slopes are balanced by the constraints that hold with equality.",
    scope="every p, q; each constraint at all sizes, their sum for up to 6 reviews",
    verdict="proved",
    assumes=[MULTIPLIERS, TANGENTS],
)
def optimality_conditions(proof: Proof, *, only_if_pooled: bool = True) -> None:
    import sympy

    slope, weight, residual, other = reals("slope weight residual other")
    proof.valid(
        "The slopes allowed for a multiple of |residual| are tangents.",
        weight * abs(other) >= weight * abs(residual) + slope * (other - residual),
        given=[is_absolute_slope(slope, residual, weight)],
    )
    size, length, part, p, q = sympy.symbols("size length part p q", positive=True)
    rest = length**p * (1 - part**p)
    proof.identity(
        "In a row that is a length times a direction of norm 1, a slope is length^(q-1) part^(p-1).",
        sympy.simplify(((size**p + rest) ** (q / p) / q).diff(size).subs(size, length * part)),
        length ** (q - 1) * part ** (p - 1),
    )
    for count in range(2, 7):
        moves = sympy.symbols(f"move:{count}")
        pushes = {pair: sympy.Symbol(f"push{pair}") for pair in combinations(range(count), 2)}
        balanced = [
            sum(push * ((k == upper) - (k == lower)) for (lower, upper), push in pushes.items())
            for k in range(count)
        ]
        proof.identity(
            f"With balanced slopes on {count} reviews, a move changes the tangent by a sum over pairs.",
            sum(each * move for each, move in zip(balanced, moves, strict=True)),
            sum(push * (moves[upper] - moves[lower]) for (lower, upper), push in pushes.items()),
        )
    push, gap, new_gap = reals("push gap new_gap", low=0)
    proof.valid(
        "No term of it is negative, where the gap is that between two fitted values, or a coefficient.",
        push * (new_gap - gap) >= 0,
        given=[implies(push > 0, gap == 0) if only_if_pooled else True],
    )


@claim(
    "lemma/tilt",
    "Adding 1/(reviews + 1) to every slope of the L(1,1) loss picks the minimiser of least norm.",
    scope="all sizes",
    verdict="proved",
    assumes=["a move between monotone fits is a sum of moves of sets of reviews, each by one amount"],
)
def tilt(proof: Proof, *, spare: Number = 1) -> None:
    reviews, rate, moved = reals("reviews rate moved")
    proof.valid(
        "Moving a set changes the loss at a whole rate. The tilt decides only where that is 0, and for down.",
        all_of(
            [
                implies(rate > 0, rate + moved / (reviews + spare) > 0),
                implies(rate < 0, rate + moved / (reviews + spare) < 0),
                implies((rate == 0) & (moved < 0), rate + moved / (reviews + spare) < 0),
            ]
        ),
        given=[reviews >= 1, abs(moved) <= reviews, any_of([rate <= -1, rate == 0, rate >= 1])],
    )
    one, other, y, origin = reals("one other y origin")
    lower, upper = ascending([one, other])
    proof.valid(
        "The lower and the upper of two minimisers lose as much as they do, so there is a least minimiser.",
        abs(lower - y) + abs(upper - y) == abs(one - y) + abs(other - y),
    )
    proof.uses("lemma/envelope")
    proof.valid(
        "No minimiser goes below the origin, so the least one has the least norm.",
        (one - origin) ** 2 < (other - origin) ** 2,
        given=[origin <= one, one < other],
    )


@claim(
    "lemma/least-norm",
    "Among the minimisers, the one whose heights are balanced by the stated reactions has the least norm.",
    scope="p = 1 < q, q = 1 < p, and a reviewer's coefficients; all sizes",
    verdict="proved",
    assumes=["for q = 1 < p, all minimisers give a row one direction (equality in Minkowski's inequality)"],
)
def least_norm(proof: Proof, *, slack: Number = 0) -> None:
    proof.uses("lemma/optimality-conditions")
    height, other = reals("height other")
    proof.valid(
        "Half the squared norm has the heights as its slopes.",
        other**2 / 2 >= height**2 / 2 + height * (other - height),
    )
    at_one, at_other, at_middle, tangent = reals("at_one at_other at_middle tangent")
    proof.valid(
        "A strictly convex loss of a row's sum is lower halfway, so all minimisers have the same sums.",
        2 * at_middle < at_one + at_other,
        given=[at_one > at_middle + tangent, at_other > at_middle - tangent],
    )
    reaction, along = reals("reaction along")
    multiplier, length, new_length = reals("multiplier length new_length", low=0)
    proof.valid(
        "For p = 1, the reactions do no more work on a move than the multiplier times the change in the sum.",
        reaction * (other - height) <= multiplier * (abs(other) - abs(height)),
        given=[is_absolute_slope(reaction, height, multiplier)],
    )
    proof.valid(
        "For q = 1 the same holds of the lengths, whose sum is the loss and so does not change.",
        along * (new_length - length) <= multiplier * (new_length - length),
        given=[along <= multiplier + slack, implies(length > 0, along == multiplier)],
    )


@claim(
    "lemma/unique-solution",
    "Each step has one solution, so it is the same whatever the reviewers are called.",
    scope="every p, q; all sizes",
    verdict="proved",
    assumes=["the minimisers of a convex loss form a convex set", "the order of a sum's terms is immaterial"],
)
def unique_solution(proof: Proof, *, norm_power: int = 2) -> None:
    one, other = reals("one other")
    saved = (abs(one) ** norm_power + abs(other) ** norm_power) / 2 - abs((one + other) / 2) ** norm_power
    proof.valid(
        "Halfway between two minimisers the norm is below their average, wherever they differ.",
        choose(one == other, 1, saved) > 0,
    )
