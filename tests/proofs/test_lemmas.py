from fractions import Fraction

import pytest

WRONG_VARIANTS = [
    ("envelope", {"transitive": False}),
    ("envelope", {"slack": 1}),
    ("optimality-conditions", {"only_if_pooled": False}),
    ("tilt", {"spare": 0}),
    ("least-norm", {"slack": 1}),
    ("unique-solution", {"norm_power": 1}),
    ("abstract-slope", {"p_above": 0}),
    ("rising-centre", {"strictly_increasing": False}),
    ("comparison", {"direction": -1}),
    ("mean", {"extra": 1}),
    ("left-median", {"shift": 2}),
    ("left-median", {"shift": -1}),
    ("one-row-or-column", {"exchanged": True}),
    ("midpoint", {"share": Fraction(2, 3)}),
    ("segment", {"sign": -1}),
    ("non-negative-weights", {"least_weight": -1}),
    ("own-fit", {"direction": -1}),
    ("one-review", {"constant": 2}),
]


@pytest.mark.parametrize(("lemma", "variant"), WRONG_VARIANTS, ids=str)
def test_a_wrong_variant_is_rejected(rejects, lemma, variant):
    rejects(f"lemma/{lemma}", **variant)
