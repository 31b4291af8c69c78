"""The table under `all` says no more than was proved."""

from dataclasses import replace

import pytest

from symagg.axioms.applicability import LeftOut
from symagg.search.results import Results


def overview(result):
    return str(Results((result,), left_out=(LeftOut("abstention", "--abstain VALUE"),)))


@pytest.mark.slow
def test_a_proof_against_coalitions_does_not_reach_more_papers(verdict):
    question = {"rule": "left-median", "axiom": "strategy-proofness", "coalition": 2}
    assert verdict(**question, reviewers=3, papers=2).verdict == "violated"
    proved = verdict(**question, reviewers=3, papers=1)
    widened = replace(proved, scope=replace(proved.scope, any_number_of_reviewers=True))
    assert "for any number of reviewers\n" in overview(widened)


@pytest.mark.parametrize(
    ("reviewers", "reach"),
    [("1..2", "for any number of reviewers and papers"), ("3..3", "for 3 or more reviewers and any papers")],
)
def test_a_proof_does_not_reach_below_its_scope(reviewers, reach, verdict):
    proved = verdict("mean", "consensus", reviewers=reviewers, papers=1)
    assert reach in overview(replace(proved, scope=replace(proved.scope, any_number_of_reviewers=True)))
