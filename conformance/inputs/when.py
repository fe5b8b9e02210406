"""The `when` of a known failure: a condition on the facts of a call, in a small part of Python's syntax.

Python only parses it, and nothing in it is run. A fact that a call lacks, such as the third extent of a matrix, makes
its comparison undefined, and `not` leaves it so. So a misspelt name selects nothing.
"""

import ast
import math
import operator
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from itertools import pairwise, product
from typing import Any

from ...backends.errors import UsageError, unknown
from ..spec.signature import Signature
from .facts import CALL, EXTREMES, KINDS, WAYS, Facts

ANY = "any"
_LONGEST, _DEEPEST = 2000, 40
_TRUTH, _NUMBER, _TEXT, _LIST = "true or false", "a number", "text", "a list"
_MEASURED = {f"has_{kind}": _TRUTH for kind in KINDS} | dict.fromkeys(EXTREMES, _NUMBER)
_OF_SHAPES = {"shape": _LIST, "rank": _NUMBER, "size": _NUMBER}
_OF_OUTPUTS = _OF_SHAPES | {"wanted": _TRUTH}
_OF_INPUTS = _OF_SHAPES | {"absent": _TRUTH, "nnz": _NUMBER, "dense_dims": _NUMBER} | _MEASURED
_OF_INPUTS |= {"dtype": _TEXT, "index_dtype": _TEXT}
_OF_CALLS = dict.fromkeys(WAYS, _TRUTH) | {"dtype": _TEXT, "threads": _NUMBER}
_WORDS = {"inf": math.inf, "true": True, "false": False, "null": None}
_SAVED_NUMBERS = {"Infinity": math.inf, "-Infinity": -math.inf, "NaN": math.nan}
_FUNCTIONS: dict[str, Callable[..., Any]] = {"len": len, "min": min, "max": max, "abs": abs, "prod": math.prod}
_ARITHMETIC: dict[type, Callable[[Any, Any], Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: math.pow,
}
_ORDERS: dict[type, Callable[[Any, Any], Any]] = {
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}
_COMPARISONS = _ORDERS | {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.In: lambda item, items: item in [*items],
    ast.NotIn: lambda item, items: item not in [*items],
}


class When:
    """Making one raises UsageError for text that is no condition."""

    def __init__(self, text: str) -> None:
        if len(text) > _LONGEST:
            raise UsageError(f"it is longer than {_LONGEST} characters")
        try:
            self._tree = ast.parse(" ".join(text.split()), mode="eval").body
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            raise UsageError(f"{text!r} is no condition, such as `x.rank >= 4 and axis in [0, -1]`") from None
        _require(self._tree, _TRUTH, 0)
        #: Whether it needs the values of a tensor, and not only its shape.
        self.measures = any(isinstance(node, ast.Attribute) and node.attr in _MEASURED for node in ast.walk(self._tree))

    def holds(self, facts: Facts) -> bool:
        return bool(facts) and _truth(self._tree, facts) is True

    def mistakes(self, signatures: Sequence[Signature]) -> Iterator[str]:
        """What it asks that none of these kernels has."""
        owned: dict[str, set[str]] = {ANY: set(_OF_INPUTS), CALL: set(_OF_CALLS)}
        for each in signatures:
            for names, facts in ((each.input_names, _OF_INPUTS), (each.output_names, _OF_OUTPUTS), (each.attrs, ())):
                for name in names:
                    owned.setdefault(name, set()).update(facts)
        attrs = [(name, attr) for each in signatures for name, attr in each.attrs.items()]
        nodes = list(ast.walk(self._tree))
        inner = {getattr(node, "value", None) for node in nodes} | {getattr(node, "func", None) for node in nodes}
        inner |= {each for node in nodes if isinstance(node, ast.Call) for each in node.args}
        for node in nodes:
            match node:
                case ast.Name(name) if name not in owned and name not in _WORDS and name not in _FUNCTIONS:
                    yield f"{unknown('input, attribute or output', name, owned)} (text needs quotes)"
                case ast.Name(name) if name in owned and node not in inner and name not in dict(attrs):
                    yield f"{name} alone says nothing; name one of its facts, as in {name}.{min(owned[name])}"
                case ast.Attribute(ast.Name(name), fact) if name in owned and fact not in owned[name]:
                    yield unknown(f"fact of {name}", fact, sorted(owned[name]))
                case ast.Compare(ast.Name(name), _, others):
                    words = [word for key, attr in attrs if key == name for word in attr.probes or ()]
                    given = (
                        each.value for other in others for each in ast.walk(other) if isinstance(each, ast.Constant)
                    )
                    if words and all(isinstance(word, str) for word in words):
                        yield from (unknown(name, word, words) for word in given if word and word not in words)


when = cache(When)


def _require(node: ast.expr, kind: str, depth: int) -> None:
    if (found := _kind(node, depth + 1)) not in (None, kind):
        raise UsageError(f"`{ast.unparse(node)}` is {found}, where {kind} is needed")


def _kind(node: ast.expr, depth: int) -> str | None:
    """What an expression gives, or None if that depends on the kernel."""
    if depth > _DEEPEST:
        raise UsageError("it is nested too deeply")

    def each_is(kind: str, *parts: ast.expr | None) -> str:
        for part in filter(None, parts):
            _require(part, kind, depth)
        return kind

    match node:
        case ast.BoolOp(_, parts):
            return each_is(_TRUTH, *parts)
        case ast.UnaryOp(ast.Not() | ast.USub() as sign, part):
            return each_is(_TRUTH if isinstance(sign, ast.Not) else _NUMBER, part)
        case ast.BinOp(left, sign, right) if type(sign) in _ARITHMETIC:
            return each_is(_NUMBER, left, right)
        case ast.Compare(first, signs, others) if all(type(sign) in _COMPARISONS for sign in signs):
            kinds = {part: _kind(part, depth + 1) for part in (first, *others)}
            for sign, (left, right) in zip(signs, pairwise(kinds), strict=True):
                needed = _LIST if isinstance(sign, ast.In | ast.NotIn) else _NUMBER if type(sign) in _ORDERS else None
                for part, kind in ((left, needed == _NUMBER and needed), (right, needed or kinds[left])):
                    if kind and kinds[part] not in (None, kind):
                        raise UsageError(f"`{ast.unparse(part)}` is {kinds[part]}, where {kind} is needed")
            return _TRUTH
        case ast.Constant(bool() | int() | float() | str() | None as value):
            return {bool: _TRUTH, int: _NUMBER, float: _NUMBER, str: _TEXT}.get(type(value))
        case ast.List(items) | ast.Tuple(items):
            for item in items:
                _kind(item, depth + 1)
            return _LIST
        case ast.Name():
            return None
        case ast.Attribute(ast.Name() | ast.Subscript(ast.Name()) as owner, fact):
            _kind(owner, depth + 1)
            facts = _OF_CALLS if isinstance(owner, ast.Name) and owner.id == CALL else _OF_INPUTS | _OF_OUTPUTS
            if fact not in facts:
                raise UsageError(unknown(f"fact of {ast.unparse(owner)}", fact, facts))
            return facts[fact]
        case ast.Subscript(whole, ast.Slice(start, stop, None)):
            each_is(_NUMBER, start, stop)
            return each_is(_LIST, whole)
        case ast.Subscript(whole, index):
            each_is(_LIST, whole)
            each_is(_NUMBER, index)
            return _NUMBER if isinstance(whole, ast.Attribute) else None
        case ast.Call(ast.Name(name), [part], []):
            if name not in _FUNCTIONS:
                raise UsageError(unknown("function", name, _FUNCTIONS))
            each_is(_NUMBER if name == "abs" else _LIST, part)
            return _NUMBER
    raise UsageError(f"`{ast.unparse(node)}` is not allowed; it may compare facts, and use and, or, not and arithmetic")


def _truth(node: ast.expr, facts: Facts) -> bool | None:
    """None is undefined."""
    match node:
        case ast.BoolOp(sign, parts):
            return _joined([_truth(part, facts) for part in parts], isinstance(sign, ast.Or))
        case ast.UnaryOp(ast.Not(), part):
            return None if (inner := _truth(part, facts)) is None else not inner
    # A fact of `any`, or of a list of tensors, holds if it does of one of them.
    pools = {name: tensors for name in _owners(node) if (tensors := _tensors(name, facts)) is not None}
    found = [_defined(node, facts, dict(zip(pools, each, strict=True))) for each in product(*pools.values())]
    return any(found) if pools and found.count(None) < max(len(found), 1) else found[0]


def _joined(parts: Sequence[bool | None], decisive: bool) -> bool | None:
    return decisive if decisive in parts else None if None in parts else not decisive


@cache
def _owners(node: ast.expr) -> set[str]:
    owners = (each.value for each in ast.walk(node) if isinstance(each, ast.Attribute))
    return {each.id for each in owners if isinstance(each, ast.Name)}


def _tensors(name: str, facts: Facts) -> list[Mapping[str, Any]] | None:
    if name != ANY:
        return facts[name] if isinstance(facts.get(name), list) else None
    every = (each for value in facts.values() for each in (value if isinstance(value, list) else [value]))
    return [each for each in every if isinstance(each, Mapping) and "shape" in each and "wanted" not in each]


def _defined(node: ast.expr, facts: Facts, chosen: Mapping[str, Any]) -> bool | None:
    try:
        return bool(_value(node, facts, chosen))
    except (LookupError, TypeError, ValueError, ArithmeticError):
        return None


def _value(node: Any, facts: Facts, chosen: Mapping[str, Any]) -> Any:
    def of(part: ast.expr | None) -> Any:
        return part and _value(part, facts, chosen)

    match node:
        case ast.Constant(value):
            return value
        case ast.Name(name):
            return _WORDS[name] if name in _WORDS and name not in facts else _revived(facts[name])
        case ast.List(items) | ast.Tuple(items):
            return list(map(of, items))
        case ast.UnaryOp(ast.USub(), part):
            return -of(part)
        case ast.BinOp(left, sign, right):
            # Unary plus refuses a list or text, which `*` would repeat.
            return _ARITHMETIC[type(sign)](+of(left), +of(right))
        case ast.Compare(first, signs, others):
            pairs = pairwise(map(of, (first, *others)))
            return all(_COMPARISONS[type(sign)](*pair) for sign, pair in zip(signs, pairs, strict=True))
        case ast.Subscript(whole, ast.Slice(start, stop)):
            return of(whole)[of(start) : of(stop)]
        case ast.Subscript(whole, index):
            return of(whole)[of(index)]
        case ast.Call(ast.Name(name), [part]):
            return _FUNCTIONS[name](of(part))
        case ast.Attribute(ast.Name(name), fact) if name in chosen:
            return _fact(chosen[name], fact)
        case ast.Attribute(owner, fact):
            return _fact(of(owner), fact)
    if (truth := _truth(node, facts)) is None:
        raise LookupError
    return truth


def _revived(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(_revived, value))
    return _SAVED_NUMBERS.get(value, value) if isinstance(value, str) else value


def _fact(owner: Any, fact: str) -> Any:
    if fact == "absent":
        return owner is None
    if fact.startswith("has_") or fact in WAYS:
        return owner is not None and fact.removeprefix("has_") in owner["has"]
    if fact in ("rank", "size"):
        return (len if fact == "rank" else math.prod)(owner["shape"])
    return owner[fact]
