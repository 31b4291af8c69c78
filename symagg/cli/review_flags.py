"""The flags that `rank` and `audit` share, and keeping a user's rule from printing into their report."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from typing import Annotated, Any

import typer


def option(metavar: str, text: str, *names: str) -> Any:
    return typer.Option(*names, metavar=metavar, help=text, show_default=False)


File = Annotated[
    str, typer.Argument(metavar="FILE", help="Reviews, one a row: CSV, TSV, a spreadsheet or JSON.")
]
Rule = Annotated[str, option("RULE", "Such as mean, lpq:2,2 or FILE.py:NAME.", "--rule")]
Reverse = Annotated[bool, typer.Option("--reverse", help="The lowest score is the best.")]
ReverseConfidence = Annotated[
    bool, typer.Option("--reverse-confidence", help="The lowest confidence is the most expert.")
]
Scale = Annotated[str | None, option("SCALE", "Of recommendations: 1..10, 0..5:0.5 or 1,3,5.", "--scale")]
CriteriaScale = Annotated[str | None, option("SCALE", "Of criteria scores, if it differs.")]
ConfidenceScale = Annotated[str | None, option("SCALE", "Of confidence.")]
PaperColumn = Annotated[str | None, option("NAME", "The column of papers.")]
ReviewerColumn = Annotated[str | None, option("NAME", "The column of reviewers, or none.")]
OverallColumn = Annotated[str | None, option("NAME", "The column of recommendations, or none.")]
CriteriaColumns = Annotated[str | None, option("A,B,...", "The columns of criteria scores, or none.")]
ConfidenceColumn = Annotated[str | None, option("NAME", "The column of confidence, or none.")]
DecisionColumn = Annotated[str | None, option("NAME", "The column of decisions, or none.")]
Missing = Annotated[
    str,
    option("POLICY", "For a review that lacks a cell which the rule reads: drop (default), fill or error."),
]
Empty = Annotated[str | None, option("A,B,...", "Texts that stand for an empty cell, such as NA.")]
Sheet = Annotated[str | None, option("NAME", "The sheet that holds the reviews.")]
Encoding = Annotated[str | None, option("NAME", "The encoding of a text file.")]


@contextmanager
def printing_to_stderr() -> Iterator[None]:
    """Covers what a user's rule prints through Python, and through a library or a child process."""
    sys.stdout.flush()
    kept = os.dup(1)
    os.dup2(2, 1)
    try:
        with redirect_stdout(sys.stderr):
            yield
    finally:
        sys.stdout.flush()
        os.dup2(kept, 1)
        os.close(kept)
