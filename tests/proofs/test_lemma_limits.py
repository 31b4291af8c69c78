import pytest


@pytest.mark.parametrize("wrong", [{"strictly": True}, {"errors": 1}])
def test_a_wrong_variant_is_rejected(wrong, rejects):
    rejects("lemma/limits", **wrong)
