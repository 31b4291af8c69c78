"""The rules that were found, as a Python file that `check` accepts."""

import ast
import dis
import importlib.util
import inspect
import re
import textwrap
from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from pathlib import Path

from symagg.synthesis import families
from symagg.synthesis.results import Member, Synthesis
from symagg.usercode.sources import nested_code

_FUNCTIONS = {"owa": families.owa, "weighted": families.weighted, "phantom-median": families.phantom_median}
_RULE_NAME = re.compile(r"rule(_\d+)?")


def source_of(synthesis: Synthesis) -> str:
    """The first rule is `rule`, and any others are `rule_2`, `rule_3` and so on."""
    reviewers = synthesis.scope.reviewers[1]
    title = f"Rules of the family {synthesis.family} that keep {', '.join(synthesis.axioms)}."
    remarks = [
        title,
        f"Proved for {synthesis.scope}.",
        f"Check them with --reviewers {reviewers}..{reviewers}.",
    ]
    heading = "\n".join(f"# {line}" for each in remarks for line in textwrap.wrap(ascii(each)[1:-1], 100))
    preamble, call = ("", "") if synthesis.family in families.BUILT_IN else _users_family(synthesis.family)
    parts = [heading, preamble.strip()]
    for number, member in enumerate(synthesis.rules, 1):
        body = _body(synthesis.family, member, call)
        name = "rule" if number == 1 else f"rule_{number}"
        parts.append(f"def {name}(scores):\n{textwrap.indent(body, '    ')}")
    return "\n\n\n".join(filter(None, parts)) + "\n"


def clashing_names(place: str, name: str) -> list[str]:
    """Those that the functions in the family's file use, and that the file with the rules would bind anew."""
    used: set[str] = set()
    with suppress(OSError, SyntaxError, ValueError):  # Loading it will say what is wrong.
        for code in nested_code(compile(Path(place).read_bytes(), place, "exec", dont_inherit=True)):
            used |= {step.argval for step in dis.get_instructions(code) if step.opname == "LOAD_GLOBAL"}
    alias = "family" if _RULE_NAME.fullmatch(name) else None
    return sorted(each for each in used if _RULE_NAME.fullmatch(each) or each == alias)


def _users_family(family: str) -> tuple[str, str]:
    """What the file needs of the user's code, and the name of the family in it."""
    place, _, name = family.rpartition(":")
    if not place.endswith(".py"):
        first, dot, rest = name.partition(".")
        return f"from {place} import {first} as family", f"family{dot}{rest}"
    source = importlib.util.decode_source(Path(place).read_bytes())
    if _RULE_NAME.fullmatch(name):
        return f"{source}\n\nfamily = {name}", "family"
    return source, name


def _arguments(family: str) -> str:
    """By position where the family's source has names of its own for them."""
    place, _, name = family.rpartition(":")
    tree = ast.parse(Path(place).read_bytes() if place.endswith(".py") else "")
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef) and node.name == name.rpartition(".")[2]:
            names = [each.arg for each in node.args.args if each.arg != "cls"]
            if len(names) > 1 and not {"scores", "parameters"} <= set(names):
                is_reversed = names[0] == "parameters" or names[1] == "scores"
                return "parameters, scores" if is_reversed else "scores, parameters"
    return "scores=scores, parameters=parameters"


def _numbers(values: Sequence[str]) -> str:
    return ", ".join(str(Fraction(value)).replace("/", " / ") for value in values)


def _body(family: str, member: Member, call: str) -> str:
    parameters = f"parameters = [{_numbers(member.values)}]"
    if call:
        return f"{parameters}\nreturn {call}({_arguments(family)})"
    if member.table is None:
        formula = textwrap.dedent(inspect.getsource(_FUNCTIONS[family]).partition("\n")[2]).strip()
        return f"{parameters}\n{formula}"
    marks = list(dict.fromkeys(panel.split(",")[-1] for panel in member.table))
    rows = (
        f"    {tuple(map(marks.index, panel.split(',')))}: {_numbers([score])},  # {panel}\n"
        for panel, score in member.table.items()
    )
    lookup = "return table[tuple(marks.index(score) for score in scores)]"
    return f"marks = [{_numbers(marks)}]\ntable = {{\n{''.join(rows)}}}\n{lookup}"
