"""CrossHair on the same functions: what `crosshair check --report_all --per_condition_timeout` runs.

There is a contract for each size, since it cannot exhaust the paths through a list of any length.
"""

from collections.abc import Iterator

from crosshair.core_and_libs import AnalysisKind, MessageType, analyze_function, run_checkables
from crosshair.options import AnalysisOptionSet

from benchmarks.peers.questions import (
    HIGH,
    LOW,
    Finding,
    Logic,
    Question,
    Size,
    is_kept,
    paper_by_paper,
    size_by_size,
)

VERDICTS = {MessageType.POST_FAIL: True, MessageType.CONFIRMED: False, MessageType.CANNOT_CONFIRM: None}


def on_the_scale(marks: tuple[float, ...]) -> bool:
    return all(LOW <= mark <= HIGH for mark in marks)


def search(question: Question, deadline: float, hunting: bool) -> Iterator[Finding]:
    scores_of, logic = paper_by_paper(question.function), Logic(margin=question.margin)

    def is_violated(size: Size, seconds: float) -> bool | None:
        def contract(marks):
            """
            pre: on_the_scale(marks)
            post: __return__
            """
            return is_kept(question, size, marks, scores_of, logic)

        kind = int if question.integers else float
        contract.__annotations__ = {"marks": tuple[(kind,) * question.mark_count(size)], "return": bool}
        options = AnalysisOptionSet(
            analysis_kind=[AnalysisKind.PEP316], per_condition_timeout=seconds, report_all=True
        )
        (message,) = run_checkables(analyze_function(contract, options))
        # It says that the precondition cannot be met when the time runs out before any path has met it.
        return None if message.state is MessageType.PRE_UNSAT else VERDICTS[message.state]

    return size_by_size(question, deadline, is_violated, hunting)
