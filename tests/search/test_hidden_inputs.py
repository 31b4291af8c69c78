"""What a reading over the reals cannot see: a constant drawn at import, and a float that overflows."""

import pytest

from symagg import check

SEATED = "def score(scores):\n    return sum(scores) / len(scores) if PICK else min(scores)\n"


def verdict_of(tmp_path, source, *axioms, **options):
    (path := tmp_path / "drawn.py").write_text(source)
    return check(f"{path}:score", *axioms, reviewers=2, papers=1, **options).results[0]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("head", "scale"),
    [
        ("import random\nPICK = random.randrange(2)", "0..5"),
        ("import random\nPICK = random.Random().random() < 0.5\nrandom.seed(0)", "1..3:1"),
        ("from settings import PICK", "0..5"),
        ("import time\nPICK = time.time_ns()", "0..5"),
    ],
)
def test_a_constant_that_differs_between_loads_is_never_proved_of(tmp_path, head, scale):
    (tmp_path / "settings.py").write_text("import secrets\nPICK = secrets.choice([True, False])\n")
    result = verdict_of(tmp_path, f"{head}\n{SEATED}", "consensus", scale=scale)
    assert result.verdict == "unknown"
    assert "from one load of its file to the next" in result.reason


@pytest.mark.parametrize(
    "head",
    [
        "import random\nrandom.seed(1)\nPICK = random.randrange(2)",
        "import random, time\nSTARTED, DEMO, PICK = time.time(), random.random(), True",
    ],
)
def test_a_seeded_constant_or_a_draw_that_is_not_read_does_no_harm(tmp_path, head):
    assert verdict_of(tmp_path, f"{head}\n{SEATED}", "consensus").verdict == "holds"


@pytest.mark.parametrize("reviewers", [1, "all"])
def test_an_overflow_in_a_narrow_region_is_not_overlooked(reviewers):
    rule = "lambda s: max(s) + 0 * (1e80 * max(0, 0.0029 - abs(max(s) - 3.14159))) ** 5"
    result = check(rule, "consensus", scale="0..5", reviewers=reviewers, papers=1, timeout=5).results[0]
    assert result.verdict in ("undefined", "unknown")


def test_a_large_factor_that_cannot_overflow_is_followed():
    rule = "lambda s: max(s) + 0 * (1e80 * max(0, max(s) - 6)) ** 5"
    assert check(rule, "consensus", scale="0..5", reviewers=2, papers=1).results[0].verdict == "holds"
