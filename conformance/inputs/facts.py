"""The facts of a call, by which a known failure selects it: plain data, which is saved as JSON beside a failure.

Each input, attribute and output has its name as the key, and `call` holds the rest. An absent input is None.
"""

from collections.abc import Collection, Iterator, Mapping
from math import isfinite
from typing import Any, TypeAlias

import numpy as np

from ...backends.dtypes import Numbers, format_of, is_floating, native
from ...backends.errors import InvalidArgument
from ...backends.tensors import Coo, Csr, Tensor, values_of
from ..numerics.sparse import coordinates, malformation, positions
from ..numerics.terms import blocks
from ..spec.signature import Signature
from .arguments import Arguments

Facts: TypeAlias = Mapping[str, Any]

CALL = "call"
#: What a tensor's `has` may list.
KINDS = (
    *("nan", "inf", "minus_inf", "zero", "minus_zero", "negative", "subnormal", "tiny", "huge", "repeats"),
    *("unsorted", "empty_row", "empty_first", "empty_last", "malformed"),
)
#: Of a tensor's finite values, and of the magnitudes of those that are not zero. Complex parts count apart.
EXTREMES = ("min", "max", "smallest", "largest")
#: What `call.has` may list.
WAYS = ("strided", "offset", "shared", "concurrent", "invalid")
_BLOCK = 1 << 18


def facts_of(
    signature: Signature, arguments: Arguments, threads: int = 1, ways: Collection[str] = (), measured: bool = True
) -> Facts:
    """Unless `measured`, no value is read."""
    values, invalid = arguments.values, isinstance(arguments.shapes, InvalidArgument)
    shapes = {} if isinstance(arguments.shapes, InvalidArgument) else arguments.shapes
    facts: dict[str, Any] = {}
    for each in signature.outputs:
        shape = {"shape": _plain(shapes[each.name])} if shapes.get(each.name) is not None and not each.listed else {}
        facts[each.name] = {"wanted": each.name in arguments.wanted, **shape}
    facts |= {name: _input(values[name], measured) for name in signature.input_names}
    facts |= {name: _plain(values[name]) for name in signature.attrs}
    return facts | {CALL: {"dtype": arguments.dtype.name, "threads": threads, "has": [*ways, *["invalid"] * invalid]}}


def _plain(value: Any) -> Any:
    """A number is written as a user would: 0.1 for the float32 nearest to that. JSON has no complex ones."""
    if isinstance(value, complex):
        return str(value).strip("()")
    if isinstance(value, tuple | list):
        return list(map(_plain, value))
    value = value.item() if isinstance(value, np.generic) else value
    if not isinstance(value, float):
        return value
    if not isfinite(value):
        return {"inf": "Infinity", "-inf": "-Infinity", "nan": "NaN"}[str(value)]
    with np.errstate(over="ignore"):
        return float(str(np.float32(value))) if float(np.float32(value)) == value else value


def _input(tensor: Any, measured: bool) -> Any:
    if tensor is None or isinstance(tensor, list):
        return tensor and [_input(each, measured) for each in tensor]
    facts = {"shape": _plain(tensor.shape), "dtype": tensor.dtype.name}
    if isinstance(tensor, Coo | Csr):
        facts |= {"nnz": tensor.nnz, "index_dtype": tensor.index_dtype.name, "dense_dims": tensor.values.ndim - 1}
    return facts | _measured(tensor) if measured else facts


def _measured(tensor: Tensor) -> dict[str, Any]:
    values = values_of(tensor)
    has, ends, sizes = set(), [], []
    for part in (values.real, values.imag) if values.dtype.kind == "c" else (values,):
        part = np.atleast_1d(part)
        for block in (part[at] for at in blocks(part.shape, _BLOCK)):
            if is_floating(block.dtype):
                with np.errstate(invalid="ignore"):
                    block = block.astype(np.float64)
                has.update(_specials(block))
                block = block[np.isfinite(block)]
            magnitudes = np.abs(block[block != 0].astype(np.float64))
            has.update(["zero"] * (magnitudes.size < block.size))
            ends += [block.min().item(), block.max().item()] if block.size else []
            sizes += [magnitudes.min().item(), magnitudes.max().item()] if magnitudes.size else []
    facts = {"min": min(ends), "max": max(ends)} if ends else {}
    facts |= {"smallest": min(sizes), "largest": max(sizes)} if sizes else {}
    has.update(["negative"] * (facts.get("min", 0) < 0 or "minus_inf" in has))
    if sizes and is_floating(values.dtype):
        limits = format_of(values.real.dtype)
        has.update(["subnormal"] * bool(min(sizes) < limits.smallest_normal))
        has.update(["tiny"] * bool(min(sizes) < limits.smallest_normal**0.5))
        has.update(["huge"] * bool(max(sizes) > limits.largest**0.5))
    if isinstance(tensor, Coo | Csr):
        has.update(_pattern(tensor))
    elif format_of(values.dtype).numbers is Numbers.INTEGER and _repeats(native(values)):
        has.add("repeats")
    return {name: _plain(each) for name, each in facts.items()} | {"has": [kind for kind in KINDS if kind in has]}


def _specials(block: np.ndarray) -> Iterator[str]:
    found = {
        "nan": np.isnan(block),
        "inf": np.isinf(block),
        "minus_inf": block == -np.inf,
        "minus_zero": (block == 0) & np.signbit(block),
    }
    return (kind for kind, at in found.items() if at.any())


def _repeats(values: np.ndarray) -> bool:
    ordered = np.sort(values, axis=None)
    return bool((ordered[1:] == ordered[:-1]).any())


def _pattern(tensor: Coo | Csr) -> Iterator[str]:
    if malformation(tensor):
        yield "malformed"
    elif tensor.sparse_dims:
        at, first = positions(tensor), coordinates(tensor)[0]
        rows = np.unique(at // max(tensor.shape[tensor.sparse_dims - 1], 1))
        found = {
            "repeats": _repeats(at),
            "unsorted": (at[1:] < at[:-1]).any(),
            "empty_row": len(rows) < np.prod(tensor.shape[: tensor.sparse_dims - 1], dtype=float),
            "empty_first": not (first == 0).any(),
            "empty_last": not (first == tensor.shape[0] - 1).any(),
        }
        yield from (kind for kind, holds in found.items() if holds)
