"""A text that changes whenever a function, or anything that it refers to, does."""

import functools
import sys
import types
from decimal import Decimal
from fractions import Fraction
from typing import Any

from symagg.usercode.contexts import context_for, context_of, is_standard, settings_of
from symagg.usercode.reach import imported_by
from symagg.usercode.signatures import Renamed
from symagg.usercode.sources import is_library_file, nested_code, source_of

_CALCULATING = {
    *("math", "statistics", "fractions", "decimal", "numbers", "itertools", "functools", "operator"),
    *("heapq", "collections", "copy", "typing", "re", "string", "warnings", "numpy", "scipy", "symagg"),
    *("builtins", "_operator", "_functools", "_bisect", "_heapq", "_warnings", "bisect"),
}
"""Any other library may read a file, the environment or the clock."""
_READING = {"open", "input", "eval", "exec", "getattr", "globals", "vars", "__import__"}
_READING |= {"load", "loadtxt", "genfromtxt", "fromfile", "fromregex", "memmap", "io"}

_SET_BY_PYTHON = {"__name__", "__doc__", "__package__", "__loader__", "__spec__", "__path__", "__file__"}
_SET_BY_PYTHON |= {"__cached__", "__builtins__", "__annotations__", "__warningregistry__"}


class _Unknown(Exception):
    """Something whose changes would go unnoticed."""


def fingerprint(function: Any) -> str | None:
    """None where no such text can be given, as for a function that uses an object of the user's own."""
    package = str(getattr(function, "__module__", "")).split(".")[0]
    seen: dict[int, Any] = {}

    def is_own(name: str, filename: str | None) -> bool:
        return name.split(".")[0] in (package, "__main__") or not is_library_file(filename or "<frozen >")

    def described(item: Any) -> Any:
        if item is None or type(item) in (bool, int, float, str, bytes, range, Fraction, Decimal):
            return repr(item)
        if type(item) in (list, tuple, dict, set, frozenset):
            parts = [described(part) for part in (item.items() if isinstance(item, dict) else item)]
            is_ordered = not isinstance(item, set | frozenset)
            return type(item).__name__, parts if is_ordered else sorted(map(repr, parts))
        if type(item).__module__ == "numpy" and hasattr(item, "tolist"):
            return str(item.dtype), described(item.tolist())
        if id(item) in seen:
            return list(seen).index(id(item))
        seen[id(item)] = item
        if isinstance(item, Renamed):
            return described((item.__wrapped__, item.own_names))
        if isinstance(item, functools.partial):
            return described((item.func, item.args, item.keywords))
        if isinstance(item, types.ModuleType):
            own = is_own(item.__name__, getattr(item, "__file__", None))
            if not own:
                _require_calculating(item.__name__)
            members = {k: v for k, v in vars(item).items() if k not in _SET_BY_PYTHON}
            return item.__name__, own and described(members)
        if isinstance(item, types.FunctionType) and is_own(str(item.__module__), item.__code__.co_filename):
            return own_function(item)
        return library_function(item)

    def library_function(item: Any) -> Any:
        home = sys.modules.get(str(getattr(item, "__module__", None) or type(item).__module__))
        name = getattr(item, "__name__", None)
        if not (home and name and callable(item)) or is_own(home.__name__, getattr(home, "__file__", None)):
            raise _Unknown
        if (
            getattr(home, name, None) is not item
        ):  # A bound method or a closure holds more than its name says.
            raise _Unknown
        if name in _READING:
            raise _Unknown
        _require_calculating(home.__name__)
        return home.__name__, name

    def imported_late(name: str) -> types.ModuleType:
        """Of a package of the user's, a part may not be loaded until some call needs it."""
        module = sys.modules.get(name)
        filename = getattr(module, "__file__", None)
        is_package = hasattr(module, "__path__") and name != "symagg"
        if module is None or (is_package and (filename is None or is_own(name, filename))):
            raise _Unknown
        return module

    def own_function(item: types.FunctionType) -> Any:
        code = item.__code__
        everything = [code, *nested_code(code)]
        names = sorted({name for each in everything for name in each.co_names})
        used = {name: item.__globals__.get(name, sys.modules.get(name)) for name in names}
        cells = [cell.cell_contents for cell in item.__closure__ or ()]
        constants = [
            [each for each in part.co_consts if not isinstance(each, types.CodeType)] for part in everything
        ]
        body = [
            # Sweeps from release 0.1.0 are filed under the built-in rules' source, with its old import.
            source_of(code.co_filename).replace("symagg.core.profile", "symagg.profile"),
            code.co_firstlineno,
            [each.co_code for each in everything],
            constants,
        ]
        if not str(item.__module__).startswith("symagg."):
            if _READING.intersection(names):
                raise _Unknown
            # Two lambdas on one line may differ only in the order of their names.
            body += [[(each.co_names, each.co_varnames, each.co_freevars) for each in everything], vars(item)]
            body += map(imported_late, sorted(imported_by(item)))
        return described([body, used, cells, item.__defaults__, item.__kwdefaults__])

    try:
        with context_for(function):
            text = repr(described(function))
    except (_Unknown, ValueError, RecursionError):
        return None
    context = context_of(function)
    return text + (
        repr(settings_of(context.decimals)) if context and not is_standard(context.decimals) else ""
    )


def _require_calculating(library: str) -> None:
    if library.split(".")[0] not in _CALCULATING:
        raise _Unknown
