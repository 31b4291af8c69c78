import ast
import re
from pathlib import Path

import pytest

import symagg
from symagg.axioms.domination import Efficiency
from symagg.axioms.manipulation import RankStrategyProofness
from symagg.axioms.one_paper import Consensus
from symagg.claims.catalogue import all_claims
from symagg.claims.profiles import any_per_paper_rule, any_rule


class EfficiencyOnOnePaper(Efficiency):
    papers_needed = 1

    def premise(self, s):
        return len(s.papers) == 2 and super().premise(s)


class RanksOnOnePaper(RankStrategyProofness):
    papers_needed = 1


class ConsensusOnPaperA(Consensus):
    def premise(self, s):
        return s.papers == ("a",) and super().premise(s)


WRONG_VARIANTS = [
    ("linear-bounds", {"exchanged": True}),
    ("linear-bounds", {"power": 2}),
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


def test_every_lemma_that_the_code_names_is_a_claim():
    sources = Path(symagg.__file__).parent.rglob("*.py")
    named = {id for path in sources for id in lemmas_named_in(path.read_text(encoding="utf-8"))}
    assert {"lemma/few-papers", "lemma/envelope", "lemma/midpoint"} <= named
    assert named <= {id for id, claim in all_claims().items() if claim.recorded == "proved"}
