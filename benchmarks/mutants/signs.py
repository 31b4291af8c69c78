"""Do the lemmas notice a flipped sign in the encodings that cite them?

Each mutant replaces one function's code in this process. Only a step that is shown to be false notices it.
"""

import ast
import importlib
import inspect
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from types import CodeType
from typing import Literal

import symagg.encoding
from symagg.claims.catalogue import all_claims
from symagg.claims.prove import TIMEOUT, attempt, run_claim

FOLDER = Path(symagg.encoding.__file__).parent
ENCODINGS = ("lpq/*.py", "linear.py", "limits.py", "opinions.py")
FILES = [path for pattern in ENCODINGS for path in sorted(FOLDER.glob(pattern))]
FLIPS = {ast.Add: ast.Sub, ast.Lt: ast.Gt, ast.LtE: ast.GtE}
FLIPS |= {after: before for before, after in FLIPS.items()}


@dataclass(frozen=True)
class Mutant:
    path: Path
    function: str
    description: str
    code: CodeType

    @contextmanager
    def in_place(self) -> Iterator[None]:
        """Swapping the code reaches every module that has imported the function."""
        parts = self.path.relative_to(FOLDER).with_suffix("").parts
        found = importlib.import_module(".".join(["symagg.encoding", *parts]).removesuffix(".__init__"))
        for name in self.function.split("."):
            found = getattr(found, name)
        function = inspect.unwrap(found.fget if isinstance(found, property) else found)
        original, function.__code__ = function.__code__, self.code
        try:
            yield
        finally:
            function.__code__ = original


def sign_mutants(path: Path) -> Iterator[Mutant]:
    tree = ast.parse(path.read_text(encoding="utf-8"))
    for name, function in _functions(tree):
        for node in _outside_indices(function):
            before = ast.unparse(node)
            for _ in _flipped(node):
                description = f"{path.name}:{node.lineno}: {before} -> {ast.unparse(node)}"
                yield Mutant(path, name, description, _code_of(name, compile(tree, path, "exec")))


def _functions(scope: ast.Module | ast.ClassDef, prefix: str = "") -> Iterator[tuple[str, ast.AST]]:
    for node in scope.body:
        if isinstance(node, ast.FunctionDef):
            yield prefix + node.name, node
        elif isinstance(node, ast.ClassDef):
            yield from _functions(node, f"{prefix}{node.name}.")


def _outside_indices(node: ast.AST) -> Iterator[ast.AST]:
    """The minus in `items[-1]` is no sign of a number in a formula."""
    yield node
    for child in ast.iter_child_nodes(node):
        if not (isinstance(node, ast.Subscript) and isinstance(child, ast.UnaryOp)):
            yield from _outside_indices(child)


def _flipped(node: ast.AST) -> Iterator[None]:
    """Flips each of the node's own signs in turn, and puts it back."""
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub):
        operand, node.operand = node.operand, copy(node)  # Twice the minus, as terms have no unary plus.
        yield
        node.operand = operand
    if type(op := getattr(node, "op", None)) in FLIPS:
        node.op = FLIPS[type(op)]()
        yield
        node.op = op
    for index, op in enumerate(getattr(node, "ops", [])):
        if type(op) in FLIPS:
            node.ops[index] = FLIPS[type(op)]()
            yield
            node.ops[index] = op


def _code_of(name: str, code: CodeType) -> CodeType:
    for part in name.split("."):
        code = next(each for each in code.co_consts if getattr(each, "co_name", None) == part)
    return code


@cache
def cited_by(path: Path) -> list[str]:
    """The lemmas that the file's encoding names: its own first, and the quickest of those first."""

    def named_in(*files: Path) -> list[str]:
        source = "".join(each.read_text(encoding="utf-8") for each in files)
        citations = "".join(re.findall(r"(?:\.use\(|\.relax\(|LEMMAS? =|(?=\"lemma/)).*", source))
        names = re.findall(r'"(?:lemma/)?([a-z-]+)"', citations)
        return sorted({f"lemma/{name}" for name in names} & set(all_claims()), key=_seconds_for)

    package = [] if path.parent == FOLDER else path.parent.glob("*.py")
    return list(dict.fromkeys(named_in(path) + named_in(*package)))


@cache
def _seconds_for(lemma: str) -> float:
    """This also keeps the lemma as proved, so that under a mutant each must fail by a step of its own."""
    result = run_claim(lemma, TIMEOUT)
    if result.verdict != "proved":
        raise AssertionError(f"{lemma} fails without any mutation")
    return result.seconds


def fate_of(mutant: Mutant) -> Literal["rejected", "crashed", "survived"]:
    """A crash is no failed step. It is what comes of subtracting one list from another."""
    lemmas, crashed = cited_by(mutant.path), False
    with mutant.in_place():
        for lemma in lemmas:
            try:
                if attempt(lemma).rejected:
                    return "rejected"
            except Exception:
                crashed = True
    return "crashed" if crashed else "survived"


def report(matching: str = "") -> None:
    fates: Counter[str] = Counter()
    for mutant in (each for path in FILES for each in sign_mutants(path) if matching in each.description):
        fate = fate_of(mutant)
        fates[fate] += 1
        if fate != "rejected":
            print(f"{fate}: {mutant.description[:160]}", flush=True)
    print(f"{fates.total()} sign mutants:", ", ".join(f"{count} {fate}" for fate, count in fates.items()))
