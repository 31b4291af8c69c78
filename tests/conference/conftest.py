import csv
import random
from fractions import Fraction
from pathlib import Path

import pytest

from symagg import Profile, Review


@pytest.fixture(scope="session")
def example():
    return Path(__file__).parents[2] / "examples" / "reviews.csv"


@pytest.fixture
def write(tmp_path):
    """Writes rows, each a list or a line of CSV, and returns the path."""

    def run(*rows):
        path = tmp_path / "reviews.csv"
        with path.open("w", newline="", encoding="utf-8") as stream:
            csv.writer(stream).writerows(row.split(",") if isinstance(row, str) else row for row in rows)
        return path

    return run


@pytest.fixture
def invent(write):
    """A random conference on the scale 1..5, as a file and as a profile. Confidence is on 1..3."""

    def run(seed, papers=8, reviewers=5, criteria=2):
        """With no `reviewers`, each review has its own."""
        draw = random.Random(seed)
        rows = [
            [f"p{paper}", f"r{who}" if reviewers else f"r{paper}-{who}"]
            + [draw.randint(1, top) for top in (5, 3, *[3] * criteria)]
            for paper in range(papers)
            for who in draw.sample(range(reviewers or 3), draw.choice([1, 2, 3, 3]))
        ]
        path = write(["paper", "reviewer", "overall", "confidence", *"xyz"[:criteria]], *rows)
        reviews = (Review(r[1], r[0], Fraction(r[2]), tuple(r[4:]), Fraction(r[3], 4)) for r in rows)
        return path, Profile(tuple(reviews), (Fraction(1), Fraction(5)))

    return run
