"""Enumeration of the whole numbers on the scale. That is a proof only where the marks are whole numbers."""

import time
from collections.abc import Iterator
from itertools import product

from benchmarks.peers.floats import predicate_of
from benchmarks.peers.questions import HIGH, LOW, Finding, Question, Size, size_by_size


def search(question: Question, deadline: float, hunting: bool) -> Iterator[Finding]:
    passes = predicate_of(question)

    def is_violated(size: Size, seconds: float) -> bool | None:
        ends_at = time.perf_counter() + seconds
        for marks in product(range(LOW, HIGH + 1), repeat=question.mark_count(size)):
            if not passes(size, marks):
                return True
            if time.perf_counter() > ends_at:
                return None
        return False if question.integers else None

    return size_by_size(question, deadline, is_violated, hunting)
