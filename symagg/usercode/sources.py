"""Finding the source of a function, and making sure that it is the source of that very function."""

import __future__

import ast
import linecache
import os
import sys
import sysconfig
import types
import warnings
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import Any, TypeAlias

Definition: TypeAlias = ast.FunctionDef | ast.Lambda


_remembered: dict[str, None] = {}
"""The files that were run or sent here, oldest first."""


def remember_source(filename: str, source: str) -> None:
    """Keep the text that was run, whatever happens to the file later."""
    _remembered.pop(filename, None)
    _remembered[filename] = None
    linecache.cache[filename] = (len(source), None, [f"{line}\n" for line in source.split("\n")], filename)


def sources_in_memory() -> dict[str, str]:
    """Notebook cells, and the program of `python -c`."""
    sources = {
        filename: "".join(entry[2])
        for filename, entry in list(linecache.cache.items())
        if len(entry) == 4 and not os.path.exists(filename)
    }
    if sys.argv[:1] == ["-c"] and len(sys.orig_argv) >= len(sys.argv):
        sources["<string>"] = sys.orig_argv[-len(sys.argv)]
    script = getattr(sys.modules.get("__main__"), "__file__", None)
    if script and script.endswith(".py") and not is_library_file(script):
        sources[script] = source_of(script)
    return sources


def related_sources(filenames: list[str]) -> Iterator[tuple[tuple[str, str], ...]]:
    """The programs in which a value may have been computed, the likeliest first, as files and their text.

    A notebook's cells are one program.
    """
    in_memory = dict.fromkeys([*_remembered, *sources_in_memory()])
    cells = tuple((name, source_of(name)) for name in in_memory if not os.path.exists(name))
    for filename in with_imports([*filenames, *reversed(in_memory)]):
        yield ((filename, source_of(filename)),) if os.path.exists(filename) or not cells else cells


def with_imports(filenames: list[str]) -> Iterator[str]:
    """Each file, followed by those of the user's that it imports, however indirectly."""
    seen, waiting = set(), filenames[::-1]
    while waiting:
        if (filename := waiting.pop()) not in seen:
            seen.add(filename)
            yield filename
            waiting += _imported_files(filename, source_of(filename))


@lru_cache(maxsize=256)
def _imported_files(filename: str, source: str) -> list[str]:
    names = []
    for node in ast.walk(parsed(source) or ast.Pass()):
        if isinstance(node, ast.Import):
            names += [(0, each.name) for each in node.names]
        elif isinstance(node, ast.ImportFrom):
            home = node.module or ""
            names += [(node.level, name) for name in (home, *(f"{home}.{each.name}" for each in node.names))]
    found = []
    for level, name in names:
        beside = os.path.join(os.path.dirname(filename), *[os.pardir] * (level - 1))
        folders = (
            [beside]
            if level
            else [beside, *(each for each in sys.path if not is_library_file(each + os.sep))]
        )
        places = (os.path.abspath(os.path.join(folder, *name.split("."))) for folder in folders)
        files = (file for place in places for file in (f"{place}.py", os.path.join(place, "__init__.py")))
        if name.split(".")[0] != "symagg":
            found += [file for file in files if os.path.isfile(file)][:1]
    return found


@cache
def _library_folders() -> tuple[str, ...]:
    paths = sysconfig.get_paths()
    return tuple(paths[name] + os.sep for name in ("stdlib", "purelib", "platlib"))


@cache
def is_library_file(filename: str) -> bool:
    is_installed = not {"site-packages", "dist-packages"}.isdisjoint(filename.split(os.sep))
    return is_installed or filename.startswith((*_library_folders(), "<frozen "))


def is_library_class(kind: type) -> bool:
    home = str(kind.__module__)
    filename = getattr(sys.modules.get(home), "__file__", None)
    return home.split(".")[0] in sys.stdlib_module_names or (bool(filename) and is_library_file(filename))


def source_of(filename: str) -> str:
    linecache.checkcache(filename)
    return "".join(linecache.getlines(filename))


@lru_cache(maxsize=32)
def parsed(source: str) -> ast.Module | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(source)
    except (SyntaxError, ValueError):
        return None


def definition_of(code: types.CodeType, source: str) -> Definition | None:
    """The `def` or `lambda` that compiles to `code`. None if the source is missing or has changed."""
    tree = parsed(source)
    if tree is None or not _compiles_to(code, tree):
        return None
    found = [node for node in ast.walk(tree) if isinstance(node, Definition) and _is_at(node, code)]
    # Nested lambdas can share a line. The walk is breadth first, so the last is the innermost.
    return found[-1] if len(found) == 1 or (found and _spans(code)) else None


def _compiles_to(code: types.CodeType, tree: ast.Module) -> bool:
    flags = code.co_flags & __future__.annotations.compiler_flag | ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
    own = [each for each in tree.body if _first_line(each) <= code.co_firstlineno <= (each.end_lineno or 0)]
    for statements in (tree.body, own):  # A notebook compiles one statement at a time, to other bytecode.
        try:
            with warnings.catch_warnings(action="ignore"):
                compiled = compile(ast.Module(statements, []), "", "exec", flags, dont_inherit=True)
        except SyntaxError:
            continue
        candidates = (each for each in nested_code(compiled) if each.co_firstlineno == code.co_firstlineno)
        if _fingerprint(code) in map(_fingerprint, candidates):
            return True
    return False


def nested_code(code: types.CodeType) -> Iterator[types.CodeType]:
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            yield constant
            yield from nested_code(constant)


def _fingerprint(item: Any) -> Any:
    if isinstance(item, frozenset):
        return sorted(map(repr, item))
    if not isinstance(item, types.CodeType):
        return repr(item)
    names = (item.co_name, item.co_names, item.co_varnames, item.co_freevars)
    counts = (item.co_argcount, item.co_kwonlyargcount, item.co_posonlyargcount)
    return item.co_code, names, counts, list(item.co_positions()), [*map(_fingerprint, item.co_consts)]


def _first_line(node: ast.stmt | ast.expr) -> int:
    return int(min(each.lineno for each in (node, *getattr(node, "decorator_list", ()))))


def _spans(code: types.CodeType) -> list[Any]:
    return [
        ((line, column), (end_line, end_column))
        for line, end_line, column, end_column in code.co_positions()
        if None not in (line, end_line, column, end_column) and (line, column) != (end_line, end_column)
    ]


def _is_at(node: Definition, code: types.CodeType) -> bool:
    if _first_line(node) != code.co_firstlineno or getattr(node, "name", "<lambda>") != code.co_name:
        return False
    if isinstance(node, ast.FunctionDef):
        return True
    body = node.body
    start, end = (body.lineno, body.col_offset), (body.end_lineno, body.end_col_offset)
    return all(start <= first and last <= end for first, last in _spans(code))
