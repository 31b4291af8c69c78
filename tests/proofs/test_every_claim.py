import inspect

import pytest

from symagg.claims import attempt
from symagg.claims.catalogue import all_claims

CLAIMS = all_claims()


@pytest.mark.parametrize("id", CLAIMS)
def test_the_verdict_is_the_recorded_one(id):
    result = attempt(id)
    assert result.verdict == result.recorded, str(result)


@pytest.mark.parametrize("id", [id for id, claim in CLAIMS.items() if claim.recorded == "proved"])
def test_a_proved_claim_can_be_run_on_a_wrong_variant(id):
    assert len(inspect.signature(CLAIMS[id].argument).parameters) > 1
