"""The ways to write a tensor in a case file, read and written."""

from enum import StrEnum
from math import prod
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from ...backends.dtypes import DTYPES, format_of, is_floating
from ...backends.errors import UsageError, unknown
from ...backends.tensors import Coo, Csr, Layout, Shape, Tensor
from ..numerics.limits import check_tensor_bytes
from .case import Draw, Generated, Listed, Order, Pattern, Source, Stored, Written
from .casting import cast
from .yamlfile import Fields, number

Choice = TypeVar("Choice", bound=StrEnum)

_GENERATED = ("shape", "layout", "draw", "fill", "nnz", "density", "pattern", "order", "index_dtype", "dense_dims")
_KEYS = {
    "file": ("file", "key", "layout", "index_dtype"),
    "data": ("data", "shape", "layout", "index_dtype"),
    "indices": ("indices", "values", "shape", "layout", "index_dtype"),
    "crows": ("crows", "cols", "values", "shape", "layout", "index_dtype"),
}
_MAX_DIMS = 32


def choice(fields: Fields, key: str, kind: type[Choice], default: Choice | None = None) -> Any:
    if fields.get(key) is None:
        return default
    by_spelling = {each.value.replace("_", "").replace("-", ""): each for each in kind}
    found = by_spelling.get(fields.text(key).lower().replace("_", "").replace("-", ""))
    return found or fields.refuse(key, unknown(key, fields.text(key), [each.value for each in kind]))


def read_source(parent: Fields, name: str, folder: Path, present: bool = True) -> Source:
    """The tensor at `parent[name]`. Files are relative to `folder`, and need not exist unless `present`."""
    fields = parent[name]
    if fields is None:
        return None
    if not isinstance(fields, Fields):
        if isinstance(fields, str) and Path(fields).suffix[1:].isalpha() and number(fields) is None:
            parent.refuse(name, f"`{name}` is text; to read a file, write {{file: {fields}}}")
        return Written(_numbers(parent, name))
    if "list" in fields:
        return _list(fields, folder, present)
    fields.only({"list", *_GENERATED, *(key for keys in _KEYS.values() for key in keys)})
    kind = next((key for key in _KEYS if key in fields), None)
    layout = choice(fields, "layout", Layout)
    if kind is None and {"values", "cols"} & set(fields):
        fields.refuse(None, "`values` needs `indices` for COO, or `crows` and `cols` for CSR; dense values are `data`")
    for key in fields:
        if key not in _KEYS.get(kind or "", _GENERATED):
            fields.refuse(key, f"`{key}` does not go with `{kind}`" if kind else f"`{key}` needs `file`")
    index_dtype = fields.text("index_dtype").lower() or None
    if index_dtype not in (None, "int32", "int64") and (kind, index_dtype) != (None, "bool"):
        fields.refuse("index_dtype", f"index_dtype must be int32 or int64, not {index_dtype}")
    if kind == "file":
        fields.need("file")
        path = folder / Path(fields.text("file")).expanduser()
        if present and not path.is_file():
            fields.refuse("file", f"there is no file {path}")
        return Stored(path, fields.text("key") or None, index_dtype)
    if kind is None:
        return _generated(fields, index_dtype or "int64")
    if kind == "data":
        return Written(_dense(fields, index_dtype))
    if layout not in (None, Layout.COO if kind == "indices" else Layout.CSR):
        fields.refuse("layout", f"layout {layout} does not go with `{kind}`")
    return Written(_sparse(fields, DTYPES[index_dtype or "int64"]))


def _list(fields: Fields, folder: Path, present: bool) -> Listed:
    fields.only(["list"])
    if not isinstance(fields["list"], list):
        fields.refuse("list", "`list` must be a list of tensors")
    items = Fields(fields.path, fields.line)
    items.update({f"list[{at}]": item for at, item in enumerate(fields["list"])})
    sources = [read_source(items, name, folder, present) for name in items]
    tensors = tuple(source for source in sources if isinstance(source, Generated | Written | Stored))
    return Listed(tensors) if len(tensors) == len(sources) else fields.refuse("list", "`list` holds only tensors")


def _shape(fields: Fields) -> Shape:
    if not isinstance(fields["shape"], list | int):
        fields.refuse("shape", f"`shape` must be a list of extents, such as [2, 3], not {fields['shape']!r}")
    extents = _whole(fields, "shape", DTYPES["int64"])
    if extents.ndim > 1 or extents.size > _MAX_DIMS or (extents < 0).any():
        fields.refuse("shape", "`shape` must be a short, flat list of extents, each 0 or more")
    return tuple(extents.reshape(-1).tolist())


def _generated(fields: Fields, index_dtype: str) -> Generated:
    shape = _shape(fields) if "shape" in fields else None
    for pair in (("nnz", "density"), ("fill", "draw")):
        if set(pair) <= set(fields):
            fields.refuse(pair[1], "give `{}` or `{}`, not both".format(*pair))
    fill = _numbers(fields, "fill") if "fill" in fields else None
    if fill is not None and fill.ndim:
        fields.refuse("fill", "`fill` must be one number")
    return Generated(
        shape,
        choice(fields, "draw", Draw, Draw.RANDOM),
        None if fill is None else fill.item(),
        fields.amount("nnz", whole=True),
        fields.amount("density", most=1),
        choice(fields, "pattern", Pattern, Pattern.UNIFORM),
        index_dtype,
        fields.amount("dense_dims", whole=True, most=len(shape or ())) or 0,
        choice(fields, "order", Order, Order.KEPT),
    )


def _dense(fields: Fields, index_dtype: str | None) -> np.ndarray:
    data = _whole(fields, "data", DTYPES[index_dtype]) if index_dtype else _numbers(fields, "data")
    shape = _shape(fields) if "shape" in fields else data.shape
    if data.size != prod(shape) or (data.ndim > 1 and data.shape != shape):
        found = f"shape {list(data.shape)}" if data.ndim > 1 else f"{data.size} values"
        fields.refuse("data", f"`data` has {found}, but shape {list(shape)} needs {prod(shape)} values")
    try:
        check_tensor_bytes(shape, 16)
    except UsageError as error:
        fields.refuse("shape", str(error))
    return data.reshape(shape)


def _sparse(fields: Fields, index_dtype: np.dtype) -> Coo | Csr:
    """Its structure is left to the shape check, so that a case can expect a malformed tensor to be refused."""
    fields.need("shape", "values", *(["crows", "cols"] if "crows" in fields else ["indices"]))
    shape, values = _shape(fields), _numbers(fields, "values")
    if "crows" in fields:
        return Csr(_whole(fields, "crows", index_dtype), _whole(fields, "cols", index_dtype), values, shape)
    indices = _whole(fields, "indices", index_dtype)
    if indices.shape == (0,):
        indices = indices.reshape((len(shape), 0) if values.size == 0 and shape else (0, values.size))
    if (
        indices.ndim == 2
        and values.ndim == 1
        and values.size == prod(entry := (indices.shape[1], *shape[len(indices) :]))
    ):
        values = values.reshape(entry)
    return Coo(indices, values, shape)


def _whole(fields: Fields, key: str, dtype: np.dtype) -> np.ndarray:
    values = _numbers(fields, key)
    try:
        return cast(values, dtype, key)
    except UsageError as error:
        fields.refuse(key, str(error))


def _numbers(fields: Fields, key: str) -> np.ndarray:
    """A number or nested list, in a dtype that loses none of it."""
    shape, level = [], [fields[key]]
    while level and any(isinstance(item, list) for item in level):
        lengths = {len(item) if isinstance(item, list) else None for item in level}
        if len(lengths) > 1 or len(shape) == _MAX_DIMS:
            fields.refuse(key, f"`{key}` is ragged or too deep: its lists differ in length at depth {len(shape)}")
        shape.append(lengths.pop())
        level = [item for items in level for item in items]
    for at, item in enumerate(level):
        if not isinstance(item, int | float | complex):
            level[at] = number(item.strip()) if isinstance(item, str) else None
            if level[at] is None:
                index = [int(each) for each in np.unravel_index(at, shape)]
                shown = "null" if item is None else "a mapping" if isinstance(item, dict) else repr(item[:40])
                fields.refuse(key, f"{key}{index or ''} is {shown}, not a number that float64 can hold")
        elif isinstance(item, int) and not -(2**63) <= item < 2**64:
            if item.bit_length() > 1023:
                fields.refuse(key, f"`{key}` has a number that float64 cannot hold")
            level[at] = float(np.nextafter(float(item), item * 2.0)) if -(2**63) - 1024 <= item < 0 else float(item)
    # float64 would round a large integer that stands beside a 2.0.
    large = any(type(item) is int and abs(item) > 2**53 for item in level)
    for own in map(format_of, ("int64", "uint64")) if large else ():
        if all(not isinstance(item, complex) and item % 1 == 0 and own.lowest <= item <= own.largest for item in level):
            return np.array([int(item) for item in level], own.dtype).reshape(shape)
    return np.array(level).reshape(shape)


def write_source(source: Source, folder: Path) -> Any:
    """Plain data that `read_source` reads back as the same tensor."""
    if isinstance(source, Listed):
        return {"list": [write_source(item, folder) for item in source.items]}
    if isinstance(source, Written):
        return _write_tensor(source.tensor)
    if isinstance(source, Stored):
        path = source.path.relative_to(folder) if source.path.is_relative_to(folder) else source.path.absolute()
        fields = {"file": str(path), "key": source.key, "index_dtype": source.index_dtype}
        return {key: value for key, value in fields.items() if value is not None}
    if source is None:
        return None
    changed = {key: value for key, value in vars(source).items() if value != getattr(Generated, key)}
    return {key: list(v) if isinstance(v, tuple) else str(v) if isinstance(v, str) else v for key, v in changed.items()}


def _write_tensor(tensor: Tensor) -> Any:
    if isinstance(tensor, np.ndarray) and tensor.dtype == np.int32:
        return {"shape": list(tensor.shape), "data": tensor.ravel().tolist(), "index_dtype": "int32"}
    if isinstance(tensor, np.ndarray):
        return _listed(tensor) if tensor.size else {"shape": list(tensor.shape), "data": []}
    fields: dict[str, Any] = {"layout": "coo" if isinstance(tensor, Coo) else "csr", "shape": list(tensor.shape)}
    if isinstance(tensor, Coo):
        fields["indices"] = tensor.indices.tolist()
    else:
        fields |= {"crows": tensor.crows.tolist(), "cols": tensor.cols.tolist()}
    narrow = {"index_dtype": "int32"} if tensor.index_dtype == np.int32 else {}
    return fields | {"values": _listed(tensor.values)} | narrow


def _listed(values: np.ndarray) -> Any:
    if values.dtype.kind == "c":
        return np.array([f"{z.real!r}{z.imag:+}j" for z in values.ravel().tolist()]).reshape(values.shape).tolist()
    return (values.astype(np.float64) if is_floating(values.dtype) else values).tolist()
