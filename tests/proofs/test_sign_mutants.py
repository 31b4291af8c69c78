"""The lemmas speak of the encodings' own code: a sign flipped there makes one of them fail."""

import random
import runpy
from pathlib import Path

import pytest

SIGNS = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks" / "mutants" / "signs.py"))
WITHOUT_FORMULAS = ("__init__.py", "draft.py")


def joins_lists(mutant):
    return any(text in mutant.description for text in ("s += ", "+ LEMMAS"))


@pytest.mark.parametrize(
    "path", [path for path in SIGNS["FILES"] if path.name not in WITHOUT_FORMULAS], ids=lambda path: path.name
)
def test_a_flipped_sign_fails_a_cited_lemma(path):
    mutants = [each for each in SIGNS["sign_mutants"](path) if not joins_lists(each)]
    for mutant in random.Random(0).sample(mutants, 3):
        assert SIGNS["fate_of"](mutant) == "rejected", mutant.description


def test_a_flip_that_only_chooses_an_encoding_is_reported_as_a_survivor():
    mutants = SIGNS["sign_mutants"](SIGNS["FOLDER"] / "lpq" / "__init__.py")
    assert SIGNS["fate_of"](next(mutants)) == "survived"
