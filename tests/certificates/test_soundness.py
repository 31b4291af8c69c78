"""Whatever the checker accepts has no solution, as Z3 judges it."""

import json
import re
from functools import cache
from itertools import permutations
from random import Random

import pytest
import z3

from symagg.kernel import checker
from tests.certificates.formulas import (
    KINDS,
    VARIABLES,
    attempt,
    condition,
    is_accepted,
    judged,
    lines_of,
    text_of,
)

NUMBER = re.compile(r"-?\d+")
WORDS = [
    "(",
    ")",
    "(",
    ")",
    ";",
    "|",
    '"',
    "-",
    "+",
    "*",
    "/",
    "<",
    "<=",
    ">=",
    "=",
    "and",
    "or",
    "not",
    "ite",
    "true",
    "false",
    "x",
    "k",
    "p",
    "f",
    "0.0",
    "1.0",
    "assert",
    "Int",
    "Real",
]


@cache
def proofs(kind, count=3):
    """Formulas with certificates, in which every assertion is needed: one change can give them a solution."""
    random, found = Random(kind), []
    needed = {"integer": '"whole"', "functions": '"same"', "linear": '"sum"', "nonlinear": '"sum"'}[kind]
    for lines in (lines_of(random, kind) for _ in range(2000)):
        if judged(text_of(lines)) != "unsat":
            continue
        for line in lines[1:]:
            if judged(text_of(rest := [each for each in lines if each != line])) == "unsat":
                lines = rest
        certificate = attempt(text_of(lines), 1)
        if certificate and needed in certificate and len(certificate) < 1500:
            found.append((lines, certificate))
        if len(found) == count:
            return found
    raise AssertionError(f"too few {kind} formulas were certified")


def changed_numbers(text):
    for number in NUMBER.finditer(text):
        for other in {int(number[0]) + 1, int(number[0]) - 1, -int(number[0])} - {int(number[0])}:
            yield f"{text[: number.start()]}{other}{text[number.end() :]}"


def changed_certificates(certificate):
    yield from changed_numbers(certificate)
    steps = json.loads(certificate)["steps"]
    for k in range(len(steps)):
        yield json.dumps({"steps": steps[:k] + steps[k + 1 :]})
        yield json.dumps({"steps": steps[: k + 1] + steps[k:]})
        yield json.dumps({"steps": steps[:k] + steps[k : k + 2][::-1] + steps[k + 2 :]})


def changed_formulas(lines):
    yield from changed_numbers(text := text_of(lines))
    yield from (text_of(lines[:k] + lines[k + 1 :]) for k in range(1, len(lines)))
    swaps = [*permutations(("(< ", "(<= ", "(>= ", "(= "), 2), *permutations((" x", " y"))]
    for old, new in [*swaps, ("(and", "(or"), ("(or", "(and"), (" Int", " Real"), ("(f ", "(- ")]:
        for place in re.finditer(re.escape(old), text):
            yield f"{text[: place.start()]}{new}{text[place.end() :]}".replace("(to_real", "(+ 0.0")


@pytest.mark.parametrize("kind", KINDS)
def test_a_changed_formula_is_rejected_or_still_has_no_solution(kind):
    outcomes = set()
    for lines, certificate in proofs(kind):
        assert is_accepted(text_of(lines), certificate)
        for text in changed_formulas(lines):
            outcomes.add(is_proof := is_accepted(text, certificate))
            assert not is_proof or judged(text) != "sat", text
    assert False in outcomes


@pytest.mark.slow
@pytest.mark.parametrize("kind", KINDS)
def test_a_changed_certificate_proves_nothing_false(kind):
    """Its formula has no solution and so implies anything. A neighbour that has one is the harder test."""
    for lines, certificate in proofs(kind):
        candidates = list(changed_formulas(lines))
        Random(0).shuffle(candidates)
        neighbour = next(each for each in candidates if is_read(each) and judged(each) == "sat")
        changed = list(changed_certificates(certificate))
        assert not all(is_accepted(text_of(lines), each) for each in changed)
        assert not any(is_accepted(neighbour, each) for each in changed)


def is_read(text):
    try:
        return bool(checker.Clauses(checker.parse(text)))
    except checker.FAULTS:
        return False


@pytest.mark.slow
@pytest.mark.parametrize("kind", KINDS)
def test_nothing_certifies_a_formula_with_a_solution(kind):
    random, answers = Random(f"any {kind}"), []
    others = [certificate for each in KINDS for _, certificate in proofs(each)]
    for text in (text_of(lines_of(random, kind)) for _ in range(40 if kind == "linear" else 12)):
        answers.append(answer := judged(text))
        if answer == "sat":
            assert not any(is_accepted(text, each) for each in [*others, attempt(text, 0.1) or "{}"]), text
        elif kind == "linear":
            assert is_accepted(text, attempt(text, 60)), text
    assert answers.count("sat") >= 3 and (kind != "linear" or answers.count("unsat") >= 10)


@pytest.mark.slow
def test_a_table_is_accepted_just_if_no_profile_meets_the_formula():
    random, answers = Random(0), []
    for _ in range(80):
        values = [random.randrange(-2, 3) for _ in range(3)]
        lines = ["(declare-fun f (Real) Real) (define-fun p () Bool true)"]
        for v in VARIABLES:
            lines += [f"(declare-const {v} Real) (assert (or false (= {v} 0.0) (= {v} 1.0) (= {v} 2.0)))"]
            made = (condition(random, "tables", 1) for _ in range(1000))
            lines += [f"(assert {next(c for c in made if not set(c) & set('xyz'.partition(v)[2]))})"]
        table = json.dumps({"tables": {"f": {"axes": [[0, 1, 2]], "values": [f"{y}/2" for y in values]}}})
        facts = [f"(assert (= (f {x}) (/ {y} 2)))" for x, y in enumerate(values)]
        answers.append(answer := judged(text_of(lines + facts)))
        text = f"(set-info :tables |{checker.digest(table)}|)\n{text_of(lines)}"
        assert is_accepted(text, table) == (answer == "unsat"), text
        assert not any(is_accepted(text, each) for each in changed_numbers(table))
    assert min(answers.count("sat"), answers.count("unsat")) >= 10


def fuzzed(random, text, words):
    tokens = re.findall(r"[\w.]+|<=|>=|.", text, re.DOTALL)
    for _ in range(random.randint(1, 3)):
        start = random.randrange(len(tokens))
        new = random.choice(
            ([], [random.choice(words)], [chr(random.randrange(300))], tokens[start:][:8] * 2)
        )
        tokens[start : start + random.choice((0, 1, 1, 5))] = new
    return "".join(tokens)


@pytest.mark.slow
def test_fuzzed_files_are_refused_with_a_fault_or_prove_what_is_true():
    random, accepted = Random(0), 0
    pairs = [(text_of(lines), certificate) for kind in KINDS for lines, certificate in proofs(kind)]
    for text, certificate in pairs * 150:
        is_accepted(
            text, fuzzed(random, certificate, ["[", "]", "{}", "[]", "null", "true", '""', "-1", "1.5"])
        )
        if is_accepted(text := fuzzed(random, text, WORDS), certificate):
            try:
                assert judged(text) != "sat", text
                accepted += 1
            except z3.Z3Exception:  # Text that is no SMT-LIB has no solution either.
                pass
    assert accepted >= 5
