import ast
import json
import re
from fractions import Fraction
from itertools import islice
from pathlib import Path

import pytest

import symagg
from symagg.axioms.changes import Anonymity, Independence
from symagg.axioms.domination import Consistency, Efficiency
from symagg.axioms.manipulation import ApproximateStrategyProofness, RankStrategyProofness, StrategyProofness
from symagg.axioms.one_paper import Consensus
from symagg.axioms.rescaling import Homogeneity
from symagg.claims.catalogue import all_claims
from symagg.claims.profiles import any_per_paper_rule, any_rule
from symagg.kernel import trust
from symagg.kernel.reductions import FEW_PAPERS, WITHIN_A_SIZE
from symagg.logic import all_of, choose, implies


class EfficiencyOnOnePaper(Efficiency):
    papers_needed = 1

    def premise(self, s):
        return len(s.papers) == 2 and super().premise(s)


class RanksOnOnePaper(RankStrategyProofness):
    papers_needed = 1


class ConsensusOnPaperA(Consensus):
    def premise(self, s):
        return s.papers == ("a",) and super().premise(s)


class ConsensusOnLowTotals(Consensus):
    def premise(self, s):
        return all_of([super().premise(s), sum(s.profile.reviews[0].criteria) <= 5])


class WeakConsistency(Consistency):
    def strictly(self, s):
        return False


class ApproximateOnOnePaper(ApproximateStrategyProofness):
    papers_needed = 1


class OneSwapOnly(Anonymity):
    def setups(self, assignment, scope):
        return islice(super().setups(assignment, scope), 1)


class NoReviewLeftOut(Independence):
    def other_seats(self, others, paper, scope):
        return iter([])


class HomogeneityWithAnyMarks(Homogeneity):
    def plain_violations(self, s):
        return [s.new_score("a") != 2 * s.score("a")]


WRONG_VARIANTS = [
    ("one-change-at-a-time", {"anonymity": OneSwapOnly()}),
    ("one-change-at-a-time", {"independence": NoReviewLeftOut()}),
    ("sorted-criteria", {"rule": any_per_paper_rule}),
    ("sorted-coalitions", {"rule": any_per_paper_rule, "axioms": [RankStrategyProofness()]}),
    ("sorted-comparisons", {"rule": any_per_paper_rule}),
    ("linear-bounds", {"exchanged": True}),
    ("linear-bounds", {"power": 2}),
    ("paper-by-paper", {"power": 1}),
    ("paper-by-paper", {"lowered_by": Fraction(1, 10)}),
    ("fixed-factor", {"axiom": HomogeneityWithAnyMarks()}),
    ("ties-in-a-polyhedron", {"signs": (1,)}),
    ("ties-in-a-polyhedron", {"strictly": False}),
    ("ties-on-a-segment", {"beyond_even": 0}),
    ("ties-on-a-segment", {"reach": Fraction(1, 2)}),
    ("firm-response", {"reach": 9}),
    ("unanimity-by-betweenness", {"axiom": "consistency"}),
    ("firm-response", {"widest": Fraction(11, 10)}),
    ("few-papers", {"rule": any_rule}),
    ("few-papers", {"axioms": [EfficiencyOnOnePaper()]}),
    ("few-papers", {"axioms": [RanksOnOnePaper()]}),
    ("few-papers-not-approximate", {"axiom": "strategy-proofness"}),
    ("sorted-panels", {"rule": any_per_paper_rule}),
    ("renaming", {"axioms": [ConsensusOnPaperA()]}),
    ("renaming", {"blind_to_reviewers": False}),
    ("aligned-matching", {"equal_exponents": False}),
    ("aligned-matching", {"rule": any_per_paper_rule}),
    ("sorted-matching", {"direction": -1}),
    ("strict-domination", {"matched": False}),
    ("summaries", {"is_between": lambda total, m, least, most: total >= (m - 1) * most + least}),
    ("summaries", {"inserted": lambda mark_at, m, new, rank: mark_at(rank)}),
    ("summaries", {"summed": lambda others, new, k: choose(k <= 0, 0, others.lowest(k - 1) + new)}),
    ("summaries", {"is_in_range": lambda total, m, low, high: total <= (m - 1) * high}),
    ("summaries", {"has_enough": lambda squares, total, m: squares >= total * total}),
    ("products", {"is_between": lambda product, least, most: implies(least >= 0, product <= most)}),
    ("products", {"are_ordered": lambda upper, lower, least, gaps: implies(gaps[0] >= 0, upper >= lower)}),
    ("merging", {"is_split": lambda one, other, i, j: all_of([i >= 0, j >= 0, one.at(i) <= other.at(j)])}),
    ("merging", {"last": lambda one, other, i, j: one.at(i)}),
    ("summaries-are-continuous", {"reach": 0}),
    ("sums", {"is_termwise": False}),
    ("reordering", {"is_one_to_one": False}),
    ("sorting", {"breaks_ties": False}),
    ("definitions", {"axioms": [ConsensusOnPaperA()]}),
    ("definitions", {"axioms": [WeakConsistency()]}),
    ("handing-on", {"axioms": [Anonymity()]}),
    ("few-papers", {"axioms": [ApproximateOnOnePaper(Fraction(1, 10), Fraction(1))]}),
    ("any-panel-above-1", {"axioms": [StrategyProofness]}),
    ("any-panel-at-1", {"axioms": [Consistency]}),
    ("more-criteria", {"padded": lambda vector: (*vector, -vector[-1])}),
    ("more-criteria", {"axioms": [ConsensusOnLowTotals]}),
    ("one-mark-at-a-time", {"is_strict": False}),
]


@pytest.mark.parametrize(("lemma", "variant"), WRONG_VARIANTS, ids=[lemma for lemma, _ in WRONG_VARIANTS])
def test_a_wrong_variant_is_rejected(rejects, lemma, variant):
    rejects(f"lemma/{lemma}", **variant)


def lemmas_named_in(source):
    """In full, or as the argument of a draft's `use` or `relax`."""
    yield from re.findall(r"lemma/[a-z][a-z0-9-]*", source)
    for call in ast.walk(ast.parse(source)):
        if isinstance(call, ast.Call) and getattr(call.func, "attr", None) in ("use", "relax"):
            texts = (getattr(node, "value", None) for each in call.args for node in ast.walk(each))
            yield from (f"lemma/{text}" for text in texts if isinstance(text, str))


@pytest.mark.slow
def test_every_lemma_that_the_code_names_is_a_claim():
    sources = Path(symagg.__file__).parent.rglob("*.py")
    named = {id for path in sources for id in lemmas_named_in(path.read_text(encoding="utf-8"))}
    assert {"lemma/few-papers", "lemma/envelope", "lemma/midpoint"} <= named
    assert named <= {id for id, claim in all_claims().items() if claim.recorded == "proved"}
    assert named <= set(json.loads(trust.LEMMAS.read_text()))


def test_the_reductions_of_a_default_check_assume_nothing():
    used = {id for each in symagg.check("median").results for id in each.lemmas}
    reductions = {each.lemma for each in (FEW_PAPERS, *WITHIN_A_SIZE)} - {"lemma/aligned-matching"}
    assert "lemma/few-papers" in used
    assert trust.assumed_by(used | reductions) == []
