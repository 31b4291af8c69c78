from fractions import Fraction

import pytest


@pytest.mark.parametrize(
    ("id", "variant"),
    [
        ("lemma-1", {"n_plus": 0}),
        ("lemma-1", {"n_plus": 2}),
        ("thm-3.4", {"numerator": Fraction(1, 2)}),
        ("thm-3.4/tight", {"factor": Fraction(99, 100)}),
        ("thm-3.4/tight", {"factor": Fraction(101, 100)}),
        ("thm-3.4/twenty-reviewers", {"n": 19}),
        ("thm-3.4/several-papers", {"papers": 1}),
    ],
)
def test_a_wrong_variant_is_rejected(rejects, id, variant):
    rejects(id, **variant)
