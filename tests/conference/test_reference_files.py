"""Exports and real reviews that are not part of the project. Each test skips without them."""

import pytest

import symagg


@pytest.mark.parametrize("rule", ["mean", "weighted-mean", "opinion:pignistic", "lpq:1,1", "lpq:2,2"])
def test_every_export_ranks_the_papers_as_the_tidy_file_does(shared_data, rule):
    def places(path):
        return [(each.paper[-1], each.rank) for each in symagg.rank(path, rule).papers]

    exports = sorted((shared_data / "exports").iterdir())
    expected = places(shared_data / "exports" / "tidy.csv")
    assert len(exports) > 10
    assert {path.name: places(path) for path in exports} == {path.name: expected for path in exports}


@pytest.mark.parametrize(
    ("name", "rule", "loss"),
    [("aibs", "lpq:3,1.5", 6.531460), ("nih", "lpq:1,1", 2106), ("nih", "lpq:2,2", 42.525621)],
)
def test_the_loss_on_real_reviews(shared_data, name, rule, loss):
    ranking = symagg.rank(shared_data / "real" / f"{name}.csv", rule, reverse=True)
    assert ranking.loss == pytest.approx(loss, rel=1e-5)


def test_real_reviewers_break_the_assumptions(shared_data):
    aibs, nih = (
        symagg.audit(shared_data / "real" / f"{name}.csv", "mean", timeout=0).assumptions
        for name in ("aibs", "nih")
    )
    assert (len(aibs.not_monotone), aibs.repeat_reviewers) == (12, 23)
    assert len(nih.undetermined) == nih.reviewers == 4555


@pytest.mark.slow
def test_iclr_is_searched_in_full_under_least_squares(shared_data):
    audit = symagg.audit(shared_data / "real" / "iclr2022.csv", "lpq:2,2", timeout=600)
    assert (audit.incomplete_reviews, round(audit.assumptions.uneven_pairs, 2)) == (815, 0.47)
    assert audit.manipulability.exact
    assert audit.flips.papers_searched == audit.flips.papers
