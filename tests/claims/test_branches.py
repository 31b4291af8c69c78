from collections import Counter
from fractions import Fraction

import pytest

from symagg import InternalError
from symagg.claims import branches, implies, reals, sequences

x, y, z = reals("x y z")


def clipped(mark):
    if mark < 0:
        return 0
    return 10 if mark > 10 else mark


def inverse(mark):
    return 1 / mark if mark else 0


def middle(*marks):
    return sorted(marks)[1]


def capped_sum(most):
    def argument(proof):
        (mark,) = sequences("mark")
        total = proof.sum(lambda i: clipped(mark(i)))
        proof.induction("", lambda n: 0 <= total(n) <= most * n)

    return argument


@pytest.mark.parametrize(
    "argument",
    [
        lambda proof: proof.valid("", clipped(x) <= clipped(y), given=[x <= y]),
        lambda proof: proof.valid("", min(x, y) <= middle(x, y, z) <= max(x, y)),
        lambda proof: proof.valid("", clipped(x) == x, given=[0 < x < 10]),
        lambda proof: proof.valid("", inverse(inverse(x)) == x),
        lambda proof: proof.valid("", (x if 1 / x > 0 else -x) > 0, given=[x != 0]),
        lambda proof: proof.witness("", "u", lambda u: clipped(u) < u and inverse(u) > 0),
        lambda proof: proof.for_all_opinions("", lambda u: max(u) >= Fraction(1, 3), on="uncertain"),
        capped_sum(10),
    ],
)
def test_a_claim_may_call_a_function_that_branches(run, argument):
    result = run(argument)
    assert result.verdict == "proved", str(result)
    assert len(result.steps) == 1


@pytest.mark.parametrize(
    ("argument", "why"),
    [
        (lambda proof: proof.valid("", clipped(x) >= x), "x = 11"),
        (lambda proof: proof.valid("", clipped(x) <= x), "x = -1"),
        (lambda proof: proof.valid("", (0 if x == 7 else 1) > 0), "x = 7"),
        (lambda proof: proof.valid("", (1 if 1 / x > 0 else 2) > 0), "x = 0"),
        (lambda proof: proof.valid("", clipped(x) == 3, given=[x < 0, x > 1]), "contradict"),
        (lambda proof: proof.valid("", implies(clipped(x) > 10, y == 3)), "says nothing"),
        (lambda proof: proof.witness("", "u", lambda u: clipped(u) > 10), "no such values"),
        (capped_sum(9), "The step"),
    ],
)
def test_one_wrong_path_rejects_it(run, argument, why):
    result = run(argument)
    assert (result.verdict, result.rejected) == ("unknown", True)
    assert why in result.reason
    assert len(result.steps) == 1


def harmonic(a, b):
    return 2 * a * b / (a + b)


def sum_of_nothing(proof):
    (mark,) = sequences("mark")
    total = proof.sum(lambda i: 0 * mark(i) ** -1)
    proof.induction("", lambda n: total(n) == 0)


@pytest.mark.parametrize(
    "argument",
    [
        lambda proof: proof.valid("", harmonic(x, y) == harmonic(y, x)),
        lambda proof: proof.valid("", 0 * (1 / x) + y * y >= 0, given=[x >= 0]),
        lambda proof: proof.valid("", (1 / x > 0) | (1 / x <= 0)),
        lambda proof: proof.induction("", lambda n: 1 / (n - 3) == 1 / (n - 3)),
        lambda proof: proof.for_all_opinions("", lambda u: harmonic(*u[:2]) == harmonic(*u[:2])),
        sum_of_nothing,
    ],
)
def test_a_division_that_cancels_still_needs_a_value(run, argument):
    result = run(argument)
    assert (result.verdict, result.rejected) == ("unknown", True)
    assert "no value at" in result.reason


def test_a_division_is_guarded_by_the_step_that_uses_it(run):
    def argument(proof):
        one, other, share = harmonic(x, y), harmonic(y, x), 1 / z
        proof.valid("first", x * x >= 0)
        proof.valid("second", one == other, given=x + y > 0)
        if y > 0:
            proof.valid("third", implies(z > 0, share > 0))

    result = run(argument)
    assert result.verdict == "proved", str(result)


@pytest.mark.parametrize(
    ("argument", "cause"),
    [
        (lambda proof: proof.valid("", x * x >= 0) or x > 0, "returns a condition"),
        (lambda proof: proof.valid("", [x > 0, x < 0]), "needs a condition"),
        (lambda proof: proof.valid("", x > 0, given=[x]), "needs a condition"),
        (lambda proof: proof.valid("", x ** Fraction(1, 2) >= 0), "root"),
    ],
)
def test_what_is_no_step_is_refused(run, argument, cause):
    with pytest.raises(InternalError, match=cause):
        run(argument)


def test_a_step_before_a_branch_need_not_apply_on_both_sides(run):
    def argument(proof):
        proof.valid("", x >= 0, given=[x > 0])
        proof.valid("", max(x, 0) >= x)

    assert run(argument).verdict == "proved"


@pytest.mark.parametrize("count", [lambda marks: len(set(marks)), lambda marks: len(Counter(marks))])
def test_variables_that_may_be_equal_are_not_counted_as_two(run, count):
    with pytest.raises(InternalError, match="use a list"):
        run(lambda proof: proof.fact("", count([x, y]) == 2))


def test_a_loop_without_end_is_unknown(run, monkeypatch):
    monkeypatch.setattr(branches, "MOST_FORKS", 20)

    def argument(proof):
        mark = x
        while mark > 0:
            mark -= 1
        proof.valid("", mark <= 0)

    result = run(argument)
    assert (result.verdict, result.rejected) == ("unknown", False)
    assert "20 times" in result.reason
    with pytest.raises(InternalError, match="used as a bool"):
        bool(x > 0)


def either(a, b):
    return a + b - a * b


@pytest.mark.slow
def test_a_comparison_and_a_law_bring_their_scope(run):
    def least(profile):  # Of the whole profile, so that no slow lemma about per-paper rules is proved too.
        return {"a": min(profile.recommendations("a"))}

    def first_in_order(profile):
        return {"a": sorted(profile.recommendations("a"))[0]}

    def argument(proof):
        proof.compare("", least, first_in_order, reviewers=2, papers=1)
        proof.laws("", either, on="0..1", law="commutativity")
        proof.laws("", either, on="0..1", law="idempotence", expect="violated")

    result = run(argument)
    assert result.verdict == "proved", str(result)
    assert "least and first_in_order, agreement: 1 to 2 reviewers" in result.scope.replace("1..2", "1 to 2")
    assert "commutativity: on" in result.scope and "idempotence" not in result.scope
    assert "Z3 is right" in result.assumes


def test_a_false_comparison_or_law_has_its_witness(run):
    differ = run(lambda proof: proof.compare("", "median", "mean"))
    assert differ.rejected and len(differ.counterexample.cases[0].reviews) == 3
    broken = run(lambda proof: proof.laws("", either, on="0..1", law="idempotence"))
    assert broken.rejected and broken.witness
    with pytest.raises(InternalError, match="must expect one of"):
        run(lambda proof: proof.compare("", "min", "max", expect="unknown"))
