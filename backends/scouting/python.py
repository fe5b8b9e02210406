"""Python source with a hook before each statement and in each condition.

A tracer such as coverage.py sees neither the operands of a comparison nor code that Numba has compiled. These hooks are
ordinary calls, which Numba compiles with the rest; see jitted.py.
"""

import ast
import builtins
import operator
import os
import re
import sys
from collections.abc import Callable
from functools import cache
from importlib import import_module
from itertools import islice
from typing import Any

import numpy as np

from .sights import EQUAL, GREATER, LESS, OBSERVERS, Compared, Line, Sight

_MOST_HOOKS, MEMBERS = 1 << 17, 12
#: For each hook: its outcomes, and the operands that were closest.
TABLE = np.zeros(3 * _MOST_HOOKS)
_CELLS = TABLE.data
_NUMBERS = (float, np.integer, np.floating, np.bool_)
#: Types that may hold one number, each with a function that gives it.
WRAPPERS: dict[type, Callable[[Any], Any]] = {}
_OPERATORS = {ast.Lt: "lt", ast.LtE: "le", ast.Gt: "gt", ast.GtE: "ge", ast.Eq: "eq", ast.NotEq: "ne"}
_EFFECTS = ast.Call | ast.NamedExpr | ast.Starred | ast.Yield | ast.YieldFrom | ast.Await | ast.comprehension
# These compilers read the function's source, or know none of the hooks.
_OTHER_COMPILER = re.compile(r"\b(triton|cuda|torch|jax|paddle|tl|ti|wp|cute)\.|^script\b")
# Numba drops the branches that these decide, and may be unable to compile them.
_STATIC = re.compile(r"\.ndim\b|\.dtype\b|\bisinstance\(|\bNone\b|\blen\(\w+\.shape\)")


def note(table: Any, hook: int, a: float, b: float) -> None:
    at, distance = 3 * hook, abs(a - b)
    if distance < np.inf:
        if not table[at] or distance <= abs(table[at + 1] - table[at + 2]):
            table[at + 1], table[at + 2] = a, b
        table[at] = float(int(table[at]) | (LESS if a < b else EQUAL if a == b else GREATER))


def _number(value: Any) -> float | None:
    value = WRAPPERS[type(value)](value) if type(value) in WRAPPERS else value
    return (
        float(value) if (value.bit_length() <= 64 if isinstance(value, int) else isinstance(value, _NUMBERS)) else None
    )


def ran(hook: int) -> None:
    _CELLS[3 * hook] = 2.0  # type: ignore


def compare(hook: int, function: Callable[[Any, Any], Any], a: Any, b: Any) -> Any:
    if (left := _number(a)) is not None and (right := _number(b)) is not None:
        note(_CELLS, hook, left, right)
        return function(a, b)
    return truth(hook, result) if type(result := function(a, b)) is bool else result


def truth(hook: int, value: Any) -> Any:
    if (number := _number(value)) is not None:
        note(_CELLS, hook, number, 0.0)
    return value


def member(hook: int, value: Any, others: Any) -> Any:
    """Compares a number with the first few of a collection, each under a hook of its own."""
    if (number := _number(value)) is not None and isinstance(others, tuple | list | set | frozenset | dict | range):
        first = [*others[:1], *others[-1:]] if isinstance(others, range) else islice(others, MEMBERS)
        for at, other in enumerate(sorted(each for each in map(_number, first) if each is not None)):
            note(_CELLS, hook + at, number, other)
    return value


class Python:
    def __init__(self) -> None:
        #: For each hook: its line, and its number in its file unless it is a statement's.
        self.hooks: list[tuple[Line, int | None]] = []
        names = {name: getattr(operator, name) for name in _OPERATORS.values()}
        names |= {"ran": ran, "compare": compare, "truth": truth, "member": member}
        for name, each in names.items():
            setattr(builtins, f"_phi_run_{name}", each)
        OBSERVERS.append(self)

    def lines(self) -> set[Line]:
        return {line for line, number in self.hooks if number is None}

    def take(self, sight: Sight) -> None:
        rows = TABLE.reshape(-1, 3)[: len(self.hooks)]
        for hook in np.flatnonzero(rows[:, 0]).tolist():
            (line, number), (outcomes, a, b) = self.hooks[hook], rows[hook].tolist()
            if number is None:
                sight.lines.add(line)
            else:
                sight.compared[line, number] = Compared(int(outcomes), a, b)
        rows[:] = 0


_python = cache(Python)


def instrumented(source: bytes, path: str) -> tuple[ast.Module, int]:
    """Also gives the number of its first hook, which code that is compiled from it depends on."""
    if b"numba" in source or "numba" in sys.modules:
        import_module(".jitted", __package__)
    first = len(_python().hooks)
    return marked(ast.parse(source, path), path), first


def marked(tree: ast.Module, path: str, chains: bool = True) -> ast.Module:
    """With `chains`, `a < b < c` may be taken as `a < b and b < c`."""
    return ast.fix_missing_locations(_Marker(os.path.realpath(path), _python().hooks, chains).visit(tree))


def _named(name: str) -> ast.Name:
    return ast.Name(f"_phi_run_{name}", ast.Load())


class _Marker(ast.NodeTransformer):
    def __init__(self, path: str, hooks: list[tuple[Line, int | None]], chains: bool) -> None:
        self._path, self._hooks, self._first, self._chains = path, hooks, len(hooks), chains
        #: In a function, the names that vary from call to call.
        self._variables: set[str] | None = None

    def _hook(self, name: str, node: ast.expr | ast.stmt, *arguments: ast.expr) -> ast.Call:
        number = len(self._hooks)
        for each in range(number, number + (MEMBERS if name == "member" else 1)):
            self._hooks.append(((self._path, node.lineno), None if name == "ran" else each - self._first))
        return ast.copy_location(ast.Call(_named(name), [ast.Constant(number), *arguments], []), node)

    def _varies(self, node: ast.AST) -> bool:
        names = {each.id for each in ast.walk(node) if isinstance(each, ast.Name)}
        return bool(names & (self._variables or set())) and not _STATIC.search(ast.unparse(node))

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        decorators = [ast.unparse(each) for each in node.decorator_list]
        if any(map(_OTHER_COMPILER.search, decorators)) or len(self._hooks) > _MOST_HOOKS // 2:
            return node
        outer, inside = self._variables, list(ast.walk(node))
        self._variables = {each.arg for each in inside if isinstance(each, ast.arg)}
        self._variables |= {each.id for each in inside if isinstance(each, ast.Name) and type(each.ctx) is ast.Store}
        # To Numba, an enclosing function's variables are constants.
        self._variables |= outer if outer and not decorators else set()
        documented = ast.get_docstring(node) is not None
        node.body[documented:] = self._statements(node.body[documented:])
        self._variables = outer
        return node

    def _statements(self, body: list[ast.stmt]) -> list[ast.stmt]:
        return [each for node in body for each in (ast.Expr(self._hook("ran", node)), self.visit(node))]

    def generic_visit(self, node: ast.AST) -> ast.AST:
        if self._variables is None:
            return super().generic_visit(node)
        bodies = {name: each for name in ("body", "orelse", "finalbody") if type(each := vars(node).get(name)) is list}
        vars(node).update({name: [] for name in bodies})
        if isinstance(node, ast.If | ast.IfExp | ast.While):
            node.test = self._tested(node.test)
        elif isinstance(node, ast.BoolOp):
            node.values = list(map(self._tested, node.values))
        super().generic_visit(node)
        if isinstance(node, ast.Match):
            patterns = (each for case in node.cases for each in ast.walk(case.pattern))
            values = [each.value for each in patterns if isinstance(each, ast.MatchValue)]
            constants: list[ast.expr] = [each for each in values if isinstance(each, ast.Constant)]
            node.subject = self._hook("member", node, node.subject, ast.Tuple(constants, ast.Load()))
        vars(node).update({name: self._statements(body) for name, body in bodies.items()})
        return node

    def _tested(self, node: ast.expr) -> ast.expr:
        if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
            node.operand = self._tested(node.operand)
        elif not isinstance(node, ast.Compare | ast.BoolOp) and self._varies(node):
            return self._hook("truth", node, node)
        return node

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        varies, last = self._varies(node), node.comparators[-1]
        repeatable = all(map(_is_plain, last.args if _calls(last, "range") else [last]))  # type: ignore
        self.generic_visit(node)
        operands = [node.left, *node.comparators]
        first = node.comparators[0]
        if not varies or (node.ops[1:] and not self._chains):
            return node
        if [*map(type, node.ops)] in ([ast.In], [ast.NotIn]) and repeatable:
            node.left = self._hook("member", node, node.left, first)
        if not all(type(each) in _OPERATORS for each in node.ops) or not all(map(_is_plain, operands[1:-1])):
            return node
        pairs = zip(node.ops, operands, operands[1:], strict=False)
        parts = [self._hook("compare", node, _named(_OPERATORS[type(op)]), a, b) for op, a, b in pairs]  # type: ignore
        return ast.BoolOp(ast.And(), [*parts]) if parts[1:] else parts[0]

    def visit_Call(self, node: ast.Call) -> ast.AST:
        wanted = self._varies(node) and not node.keywords and ast.Starred not in map(type, node.args)
        self.generic_visit(node)
        function, arguments = node.func, node.args
        if wanted and _calls(node, "min", "max") and len(arguments) == 2:
            return self._hook("compare", node, function, *arguments)
        if wanted and _calls(node, "range") and arguments[1:] and _is_plain(arguments[0]):
            arguments[1] = self._hook("member", node, arguments[1], ast.Tuple([arguments[0]], ast.Load()))
        looks_up = (
            isinstance(function, ast.Attribute) and function.attr == "get" and isinstance(function.value, ast.Name)
        )
        if wanted and looks_up and arguments:
            arguments[0] = self._hook("member", node, arguments[0], function.value)  # type: ignore
        return node


def _calls(node: ast.expr, *names: str) -> bool:
    return isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id in names


def _is_plain(node: ast.expr) -> bool:
    """Whether it may be evaluated twice."""
    return not any(isinstance(each, _EFFECTS) for each in ast.walk(node))
