"""Input that is nearly right, which gets further into a parser than noise does."""

import signal
from contextlib import contextmanager, suppress

import pytest
from hypothesis import settings
from hypothesis import strategies as st

from symagg import UsageError

ODD = [
    *("", " ", "\n", "\r", "\t", "\0", "\ufeff", "\u00a0", "\u2212", "\u0663", "\u00b2", "\u0130", "\ud800"),
    *(
        ".",
        "..",
        ":",
        ",",
        ";",
        "/",
        "-",
        "+",
        "_",
        "(",
        ")",
        '"',
        "'",
        "\\",
        "%s",
        "{0}",
        "=",
        "e",
        "A",
        "z",
    ),
    *("0", "1", "-1", "1/0", "0/0", "1.5", "3/2", "1,5", "1e308", "1e999", "1e-999", "1e-320", "1e999999999"),
    *("nan", "inf", "-inf", "none", "true", "0x10", "9" * 30, "9" * 400, "9" * 5000, "1/" + "7" * 3999),
    *("9" * 2000 + "." + "9" * 2000 + "e999", "0." + "0" * 1999 + "1e-999", " " * 5000 + "1", "1 a" * 3000),
    *("9" * 1500 + "." + "9" * 1500 + "e999", "0." + "0" * 1499 + "1e-999", f"1/{2**13000}"),
]
pieces = st.sampled_from(ODD) | st.text(max_size=3)


@st.composite
def near(draw, examples):
    """One of the examples, with a few stretches of it replaced."""
    text = draw(st.sampled_from(list(examples)))
    for _ in range(draw(st.integers(0, 3))):
        end = len(text) - draw(st.integers(0, len(text)))
        text = text[: max(0, end - draw(st.integers(0, 3)))] + draw(pieces) + text[end:]
    return text


json_values = st.recursive(
    pieces | st.none() | st.booleans() | st.integers() | st.floats() | st.just(10**400),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(pieces, inner, max_size=3),
    max_leaves=4,
)


def _places(document):
    if isinstance(document, dict | list):
        for key in document if isinstance(document, dict) else range(len(document)):
            yield document, key
            yield from _places(document[key])


@st.composite
def damaged(draw, make_document):
    """A JSON document with one or two of its parts replaced or removed."""
    document = make_document()
    for _ in range(draw(st.integers(1, 2))):
        parent, key = draw(st.sampled_from(list(_places(document))))
        if draw(st.integers(0, 5)) == 5:
            del parent[key]
        else:
            parent[key] = draw(st.sampled_from(ODD) | json_values)
    return document


class Stuck(BaseException):
    """No `Exception`, so that a parser cannot catch it."""


@contextmanager
def read_or_refused():
    """Only `UsageError` may come out. The alarm, on CPU time, stops a parser that would not end."""

    def stop(*_):
        raise Stuck

    earlier = signal.signal(signal.SIGVTALRM, stop)
    signal.setitimer(signal.ITIMER_VIRTUAL, 10)
    try:
        with suppress(UsageError):
            yield
    except Stuck:
        raise AssertionError("the parser was still running after 10 s of CPU") from None
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, earlier)


def fuzzed(test):
    """A longer run than other property tests get, in `make test-slow`."""
    return pytest.mark.slow(settings(max_examples=300)(test))
