"""Each way in which the prover finds steps, on a formula that needs it."""

import time
from fractions import Fraction

import pytest

import symagg
from symagg.certificates import lemma_cache
from symagg.certificates.prover import refuting
from symagg.certificates.prover.elimination import Conjunction
from symagg.certificates.prover.facts import Fact, Ring
from symagg.certificates.prover.products import sum_of_products
from symagg.certificates.prover.proofs import NoCertificate
from symagg.certificates.prover.refuting import certificate_for
from symagg.claims import reals
from symagg.kernel import checker
from symagg.kernel.obligations import stated
from symagg.kernel.trust import Obligation
from symagg.logic import all_of
from symagg.smt import terms
from symagg.smt.operators import build

x, y, z, w = reals("x y z w")
a, b, c = reals("a b c", low=0, high=1)
TINY = Fraction(1, 10**30)


def floor(value):
    return build("floor", [value])


def einstein(one, other):
    return terms.quotient(one + other, 1 + one * other)


def certified(*conditions):
    formula = stated(*conditions).formula
    checker.check(formula, certificate_for(formula, time.monotonic() + 60))


WITHOUT_A_SOLUTION = {
    "a tiny gap": [x > 0, x < TINY, y > x, y < 2 * TINY, x + y > 3 * TINY],
    "floors keep order": [x <= y, floor(x / 3) > floor(y / 3)],
    "no whole number between": [3 * floor(x) < floor(y) - floor(z), floor(y) - floor(z) < 3 * floor(x) + 1],
    "a square": [x * x + y * y < 2 * x * y],
    "absolute values": [abs(x) <= abs(y), abs(z) < abs(w), x * x + z * z >= y * y + w * w],
    "nested quotients": [einstein(einstein(a, b), c) != einstein(a, einstein(b, c))],
    "roots": [a <= b, terms.root(a, 2) > terms.root(b, 2)],
    "a step of Cauchy and Schwarz": [w >= 1, w * z >= y * y, (w + 1) * (z + x * x) < (y + x) * (y + x)],
    "rounded means": [
        floor(w) >= 1,
        x <= y,
        floor(terms.quotient(x, floor(w))) > floor(terms.quotient(y, floor(w))),
    ],
    "long coefficients": [x > 1, (x - TINY) * (x - 3 * TINY) * (x + y) < 0, y > 0],
    "a few of many instances": [
        *(terms.apply("f", x + k) <= terms.apply("f", x + k + 1) for k in range(25)),
        y == x + 3,
        terms.apply("f", y) < terms.apply("f", x),
    ],
    "equal only by a product": [x * y == z * y, y > 0, terms.apply("f", x) != terms.apply("f", z)],
}


@pytest.mark.parametrize("conditions", WITHOUT_A_SOLUTION.values(), ids=WITHOUT_A_SOLUTION)
def test_the_checker_accepts_what_is_found_and_nothing_is_found_without_the_last_condition(conditions):
    certified(*conditions)
    with pytest.raises(NoCertificate):
        certified(all_of(conditions[:-1]))


def test_a_wrong_core_only_costs_time(monkeypatch):
    asked = []
    monkeypatch.setattr(refuting, "core_of_literals", lambda _, literals: asked.append(1) or literals[:3])
    certified(*WITHOUT_A_SOLUTION["a few of many instances"])
    assert asked


def test_what_the_solver_is_told_as_implied_is_not_asserted():
    formula = stated(floor(x) > floor(y)).formula
    assert "implied." in formula
    assert formula.count("(assert") == 3


def test_a_cache_of_another_source_or_a_damaged_one_is_not_read(tmp_path, monkeypatch):
    monkeypatch.setenv("SYMAGG_CACHE", str(tmp_path))
    kept = {Obligation("(check-sat)", claim="lemma/x"): ("steps", None)}
    lemma_cache.keep("lemma/x", kept)
    assert lemma_cache.recall("lemma/x") == kept
    with monkeypatch.context() as patch:
        patch.setattr(lemma_cache, "_source_digest", lambda: "another")
        assert lemma_cache.recall("lemma/x") is None
    (path,) = tmp_path.iterdir()
    path.write_text(path.read_text().replace("steps", "stops"))
    assert lemma_cache.recall("lemma/x") is None


@pytest.mark.slow
def test_a_certificate_is_for_the_scope_that_was_asked(tmp_path):
    for reviewers, scope in (("50", "1 to 50 reviewers"), ("all", "any number of reviewers")):
        folder = tmp_path / reviewers
        symagg.check("left-median", "strategy-proofness", reviewers=reviewers, certify=folder)
        verification = symagg.verify(folder)
        assert verification.exit_code == 0
        assert verification.verdicts[0].scope.startswith(scope)


@pytest.mark.slow
def test_every_linear_obligation_of_the_claims_is_certified_and_verifies(tmp_path):
    claims = symagg.prove(certify=tmp_path, timeout=120)
    verification = symagg.verify(tmp_path)
    assert [(each.rule, each.certified, each.rejected) for each in verification.verdicts] == [
        (each.id, each.certificate.certified, 0) for each in claims.claims if each.verdict == "proved"
    ]
    listed = (each for verdict, _, _ in checker.verify(tmp_path) for each in verdict["obligations"])
    is_certified = {each["formula"]: bool(each["certificate"]) for each in listed if each["formula"]}
    nonlinear = {name for name in is_certified if "N" in (tmp_path / name).read_text().partition(")")[0]}
    assert all(is_certified[name] for name in is_certified.keys() - nonlinear)
    assert sum(is_certified[name] for name in nonlinear) >= 0.8 * len(nonlinear) > 0


@pytest.mark.parametrize("is_strict", [True, False])
def test_a_product_is_positive_only_if_each_factor_is(is_strict):
    ring = Ring(None, {0, 1})
    u, v = ring.context.gens()
    facts = [Fact(ring, u, True), Fact(ring, v, is_strict), Fact(ring, -u * v, False)]
    found = sum_of_products(Conjunction(facts), ring, 0, 1000, time.monotonic() + 60)
    assert (found is not None) == is_strict
