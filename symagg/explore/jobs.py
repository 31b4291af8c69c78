"""Running a long job in a worker, so that its last report stands if it has to be killed."""

import time
from collections.abc import Callable
from typing import Any, TypeVar

from symagg.search import workers
from symagg.search.requests import GRACE, Request

Outcome = TypeVar("Outcome")


def last_report(
    job: Callable[..., Outcome],
    *args: Any,
    request: Request,
    blank: Outcome,
    progress: Callable[[str], None] | None,
) -> tuple[Outcome, str | None]:
    """`job(*args, ends_at)`, or else what it last emitted and why it stopped. Emitted text is progress."""
    standing = [blank]

    def listen(event: Any) -> None:
        if not isinstance(event, str):
            standing[0] = event
        elif progress:
            progress(event)

    ends_at = time.time() + request.timeout - min(2 * GRACE, request.timeout / 10)
    try:
        return workers.run(
            job, *args, ends_at, timeout=request.timeout, on_event=listen, owner=request.owner
        ), None
    except workers.WorkerStopped as stop:
        return standing[0], str(stop)


def deadline_of(ends_at: float) -> float:
    """From the wall clock, which both processes share, to this one's monotonic clock."""
    return time.monotonic() + ends_at - time.time()
