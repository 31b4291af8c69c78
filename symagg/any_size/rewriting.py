"""More rewriting, so that a comprehension or a loop runs once for all reviews, and keeps no state."""

import ast
import copy
from typing import Any, cast

from symagg.usercode.rewriting import Rewriter
from symagg.usercode.runs import HOOKS

_ITEMS, _STATE, _BODY, _BROKE = "_symagg_items", "_symagg_state", "_symagg_body", "_symagg_broke"
_NOT_FOLLOWED = {ast.Nonlocal: "nonlocal", ast.Yield: "yield", ast.YieldFrom: "yield", ast.Match: "match"}
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_CLOSURES = (ast.FunctionDef, ast.Lambda, ast.GeneratorExp)
_BINDS_NAMES = (ast.FunctionDef, ast.Import, ast.ImportFrom, ast.Try)
_RUN = f"{HOOKS}.current()"


def _parsed(source: str, at: ast.AST) -> list[Any]:
    statements = ast.parse(source).body
    for node in (node for each in statements for node in ast.walk(each)):
        ast.copy_location(node, at)
    return statements


def _on_run(name: str, at: ast.AST, *arguments: ast.expr) -> ast.Call:
    call: ast.Call = _parsed(f"{_RUN}.{name}()", at)[0].value
    call.args = list(arguments)
    return call


def _objection(node: ast.AST) -> str | None:
    if isinstance(node, _COMPREHENSIONS) and any(isinstance(each, ast.NamedExpr) for each in ast.walk(node)):
        return "it uses `:=` in a comprehension"
    return f"it uses `{_NOT_FOLLOWED[type(node)]}`" if type(node) in _NOT_FOLLOWED else None


def _names_in(*nodes: ast.AST) -> set[str]:
    return {each.id for node in nodes for each in ast.walk(node) if isinstance(each, ast.Name)}


def _emptied(statement: ast.stmt) -> set[str]:
    """The names that it binds to a new empty list."""
    pairs: list[tuple[ast.expr, ast.expr | None]] = []
    match statement:
        case ast.Assign(targets=[ast.Tuple(elts=names)], value=ast.Tuple(elts=values)):
            is_plain = all(isinstance(each, ast.Name) for each in names) and len(_names_in(*names)) == len(
                names
            )
            is_plain = is_plain and not any(isinstance(each, ast.Starred) for each in values)
            pairs = list(zip(names, values, strict=False)) if is_plain else []
        case ast.Assign(targets=[name], value=value) | ast.AnnAssign(target=name, value=value):
            pairs = [(name, value)]
    return {n.id for n, v in pairs if isinstance(n, ast.Name) and isinstance(v, ast.List) and not v.elts}


def _fresh_lists(function: ast.FunctionDef) -> dict[ast.AST, list[str]]:
    """For each loop, the names of lists that are still empty as it starts, and that no other name holds."""
    closures = [each for each in ast.walk(function) if isinstance(each, _CLOSURES) and each is not function]
    found: dict[ast.AST, list[str]] = {}

    def visit(block: list[ast.stmt]) -> None:
        fresh: set[str] = set()
        for statement in block:
            if isinstance(statement, ast.For):
                earlier = [each for each in closures if each.lineno <= (statement.end_lineno or each.lineno)]
                usable = fresh - _names_in(statement.iter, *earlier)
                found[statement] = sorted(usable & _names_in(*statement.body))
            elif isinstance(statement, ast.If):
                visit(statement.body)
                visit(statement.orelse)
            may_bind = any(isinstance(each, _BINDS_NAMES) for each in ast.walk(statement))
            fresh = (set() if may_bind else fresh - _names_in(statement)) | _emptied(statement)

    visit(function.body)
    return found


class AnySizeRewriter(Rewriter):
    def __init__(self, filename: str, source: str) -> None:
        super().__init__(filename, source)
        self.fresh_lists: dict[ast.AST, list[str]] = {}

    def objection(self, node: ast.AST) -> str | None:
        return super().objection(node) or _objection(node)

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        """Those constructs change a function even where they are not reached."""
        if reason := next(filter(None, map(_objection, ast.walk(node))), None):
            node.body = [ast.copy_location(ast.Pass(), node)]
            super().visit_FunctionDef(node)
            node.body = _parsed(f"{HOOKS}.refuse({reason!r})", node)
            return node
        self.fresh_lists |= _fresh_lists(node)
        return super().visit_FunctionDef(node)

    def visit_Call(self, node: ast.Call) -> ast.AST:
        is_parsing = ast.unparse(node.func).rpartition(".")[2] in ("Decimal", "Fraction", "float")
        if (changed := super().visit_Call(node) if is_parsing else self.children(node)) is not node:
            return changed
        call = _on_run("call", node, node.func, *node.args)
        if len(node.args) == 1 and isinstance(node.args[0], ast.Starred):
            call = _on_run("call_starred", node, node.func, node.args[0].value)
        call.keywords = node.keywords
        return call

    def visit_List(self, node: ast.List) -> ast.AST:
        parts = self.children(node).elts
        if not isinstance(node.ctx, ast.Load) or not any(isinstance(each, ast.Starred) for each in parts):
            return node
        lists = (
            _on_run("unpacked", node, each.value)
            if isinstance(each, ast.Starred)
            else ast.List([each], ast.Load())
            for each in parts
        )
        return _on_run("spread", node, *lists)

    def visit_Assign(self, node: ast.Assign) -> ast.AST:
        """In `low, *rest = marks`, Python would go through the marks to fill `rest`."""
        match self.children(node).targets:
            case [ast.Tuple(elts=targets) | ast.List(elts=targets)]:
                for before, target in enumerate(targets):
                    if isinstance(target, ast.Starred):
                        targets[before] = target.value
                        counts = map(ast.Constant, (before, len(targets) - before - 1))
                        node.value = _on_run("split", node, node.value, *counts)
        return node

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        changed: Any = super().visit_BinOp(node)
        if isinstance(node.op, ast.Mod):
            changed.args[1] = _on_run("after_percent", node, changed.args[1])
        return cast(ast.AST, changed)

    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        return self._guarded(super().visit_Subscript(node))

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        """One that is written to has become a subscript."""
        return self._guarded(super().visit_Attribute(node))

    def _guarded(self, node: ast.AST) -> ast.AST:
        if isinstance(node, ast.Subscript) and not isinstance(node.ctx, ast.Load):
            node.value = _on_run("to_change", node, node.value)
        return node

    def visit_AugAssign(self, node: ast.AugAssign) -> Any:
        super().visit_AugAssign(node)
        node.value = _on_run("in_place", node, node.value)
        if not isinstance(node.target, ast.Name):
            return node
        return [*_parsed(f"{_RUN}.to_change({node.target.id})", node), node]

    def visit_ListComp(self, node: ast.ListComp | ast.GeneratorExp) -> ast.AST:
        first = node.generators[0]
        source, first.iter = self.visit(first.iter), ast.copy_location(ast.Name(_ITEMS, ast.Load()), node)
        body = _parsed(f"lambda {_ITEMS}: 0", node)[0].value
        body.body = self.children(node)
        return _on_run("each", node, source, body, ast.Constant(isinstance(node, ast.GeneratorExp)))

    visit_GeneratorExp = visit_ListComp

    def visit_For(self, node: ast.For | ast.While) -> Any:
        """Beside the loop, its body as a function of the variables that it assigns."""
        inside = [each for part in (getattr(node, "target", node), *node.body) for each in ast.walk(part)]
        if isinstance(node, ast.While) or any(isinstance(n, _BINDS_NAMES) for n in inside):
            return super().visit_For(node)
        private = {n for c in inside if isinstance(c, ast.comprehension) for n in ast.walk(c.target)}
        assigned = (n for n in inside if isinstance(n, ast.Name) and not isinstance(n.ctx, ast.Load))
        names = sorted({n.id for n in assigned if n not in private})
        lists = [name for name in self.fresh_lists.get(node, ()) if name not in names]
        names += lists
        source, node.iter = self.visit(node.iter), ast.copy_location(ast.Name(_ITEMS, ast.Load()), node)
        super().visit_For(node)
        bound = f"{_RUN}.bound({', '.join(f'{name}=lambda: {name}' for name in names)})"
        restore = "".join(f"if {name!r} in {_STATE}: {name} = {_STATE}[{name!r}]\n" for name in names)
        forget = "".join(f"{name} = None\ndel {name}\n" for name in names)
        definition = f"def {_BODY}({_ITEMS}, {_STATE}): return {_RUN}.Ending({bound}, True)"
        taking, body, choice = _parsed(f"{_ITEMS} = 0\n{definition}\nif {_RUN}.is_unsized({_ITEMS}): 0", node)
        taking.value, turn = source, copy.deepcopy(node)
        turn.orelse = _parsed(f"return {_RUN}.Ending({bound})", node)
        body.body[:0] = [*_parsed(restore, node), turn]
        running = (
            f"{_STATE} = {_RUN}.after_loop({_ITEMS}, {_BODY}, {_STATE}, {lists})\n"
            f"if {_RUN}.has_returned({_STATE}): return {_STATE}\n"
            f"{_STATE}, {_BROKE} = {_STATE}.variables, {_STATE}.has_broken\n"
        )
        choice.body, choice.orelse = _parsed(f"{_STATE} = {bound}\n{forget}{running}{restore}", node), [node]
        if node.orelse:
            choice.body += _parsed(f"if not {_BROKE}: 0", node)
            choice.body[-1].body = copy.deepcopy(node.orelse)
        return [taking, body, choice]
