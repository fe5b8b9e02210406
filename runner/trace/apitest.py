"""PaddleAPITest's lines, such as `paddle.add(Tensor([2, 3],"float32"), 1, )`. They are parsed, and never evaluated."""

import ast
import math
import re
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

_LONGEST_LINE = 1 << 20
_WORDS = {"inf": math.inf, "nan": math.nan, "math.inf": math.inf, "math.nan": math.nan, "Ellipsis": ...}
_BUILT = {"tuple": lambda *items: items, "slice": slice, "complex": complex}
# How VarType spells some dtypes.
_DTYPES = {"fp16": "float16", "fp32": "float32", "fp64": "float64", "bf16": "bfloat16", "bool_": "bool"}
_PYTHON_TYPES = {"float": "float64", "int": "int64", "complex": "complex128"}
# Strings are matched to pass over them. Python has no `list[]`, and no `VarType(.FP32)`.
_NOT_PYTHON = re.compile(r'("[^"]*")|\blist(?=\[)|(?<=VarType\()\.')


class Unusable(StrEnum):
    SYNTAX = "not a call in PaddleAPITest's format"
    ARGUMENT = "an argument that the format does not have"
    FUNCTION = "not one of Paddle's tensor functions"
    LARGE = "tensors past --max-size"
    NO_KERNEL = "Paddle has no kernel for the dtype on this device"
    REFUSED = "Paddle refused the arguments"
    CRASHED = "Paddle crashed"
    SLOW = "ran past --timeout"
    IDLE = "launched no kernel"


class UnusableLine(Exception):
    """Made of an Unusable."""


@dataclass(frozen=True)
class Placeholder:
    shape: tuple[int, ...]
    dtype: str


@dataclass(frozen=True)
class Dtype:
    name: str


@dataclass(frozen=True)
class Call:
    function: str
    arguments: list[Any]
    keywords: dict[str, Any]


def parsed(line: str) -> Call:
    try:
        node = ast.parse(_NOT_PYTHON.sub(r"\1", line.strip()), mode="eval").body if len(line) < _LONGEST_LINE else None
        if not isinstance(node, ast.Call) or not (function := _dotted(node.func)):
            raise UnusableLine(Unusable.SYNTAX)
        if not all(each.arg for each in node.keywords):
            raise UnusableLine(Unusable.ARGUMENT)
        return Call(
            function, list(map(_value, node.args)), {str(each.arg): _value(each.value) for each in node.keywords}
        )
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        raise UnusableLine(Unusable.SYNTAX) from None
    except (TypeError, OverflowError):
        raise UnusableLine(Unusable.ARGUMENT) from None


def _dotted(node: ast.expr) -> str:
    if isinstance(node, ast.Attribute):
        return (stem := _dotted(node.value)) and f"{stem}.{node.attr}"
    return node.id if isinstance(node, ast.Name) else ""


def _value(node: ast.expr) -> Any:
    match node:
        case ast.Constant(value):
            return value
        case ast.UnaryOp(ast.USub(), operand):
            return -_value(operand)
        case ast.List(items):
            return list(map(_value, items))
        case ast.Tuple(items):
            return tuple(map(_value, items))
        case ast.Name() | ast.Attribute() if _dotted(node) in _WORDS:
            return _WORDS[_dotted(node)]
        case ast.Call(ast.Name("Tensor"), [shape, ast.Constant(str(dtype)), *_]):
            extents = tuple(_value(shape))
            if all(type(extent) is int and extent >= 0 for extent in extents):
                return Placeholder(extents, dtype)
        case ast.Call(func, [shape], []) if _dotted(func) == "paddle.Size":
            return _value(shape)
        case ast.Call(ast.Name("Dtype" | "VarType" | "type"), [name], []) if _dotted(name):
            word = _dotted(name).rpartition(".")[2].lower()
            return Dtype((_DTYPES | _PYTHON_TYPES).get(word, word))
        case ast.Call(ast.Name(name), items, []) if name in _BUILT:
            return _BUILT[name](*map(_value, items))
    raise UnusableLine(Unusable.ARGUMENT)
