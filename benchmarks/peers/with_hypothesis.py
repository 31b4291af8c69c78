"""Hypothesis draws a size and its marks, and shrinks what it finds. It proves nothing."""

import contextlib
import time
from collections.abc import Iterator

from hypothesis import HealthCheck, Phase, find, settings
from hypothesis import strategies as st
from hypothesis.errors import NoSuchExample

from benchmarks.peers.floats import predicate_of
from benchmarks.peers.questions import HIGH, LOW, Finding, Question, Size

SETTINGS = settings(
    max_examples=10**9,
    deadline=None,
    database=None,
    derandomize=True,
    phases=(Phase.generate, Phase.shrink),
    suppress_health_check=list(HealthCheck),
)


class OutOfTime(BaseException):
    """Hypothesis would take an ordinary exception for a failure, and shrink it."""


def search(question: Question, deadline: float, hunting: bool) -> Iterator[Finding]:
    passes, failures = predicate_of(question), []
    mark = st.integers(LOW, HIGH) if question.integers else st.floats(LOW, HIGH)
    cases = st.one_of(
        st.tuples(st.just(size), st.tuples(*[mark] * question.mark_count(size))) for size in question.sizes()
    )

    def fails(case: tuple[Size, tuple[float, ...]]) -> bool:
        if time.perf_counter() > deadline:
            raise OutOfTime
        if failed := not passes(*case):
            failures.append(case[0])
        return failed

    with contextlib.suppress(OutOfTime, NoSuchExample):
        find(cases, fails, settings=SETTINGS)
    if failures:
        yield Finding(True, failures[-1])
