"""Generated cases: a form at given sizes, and changes to one."""

import itertools
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from math import prod
from typing import Any

from ...backends.prototype import DtypeRule, Kind
from ...backends.tensors import Layout
from ..files.case import Case, Generated, Listed, Source
from ..spec.forms import Form, slot
from ..spec.signature import Signature

_USUAL_SCALARS = (-1.5, 0.5, 2.5)
_MOST_ENTRIES = 5000


def usual_dtype(dtypes: Collection[str]) -> str:
    return "float32" if "float32" in dtypes else next(iter(dtypes))


def usual_attrs(signature: Signature) -> dict[str, Any]:
    """What a generated case takes in place of the defaults."""
    scalars = dict(zip(sorted(scalar_names(signature)), itertools.cycle(_USUAL_SCALARS)))
    return scalars | {name: attr.usual for name, attr in signature.attrs.items() if attr.usual is not None}


def instance(signature: Signature, form: Form, sizes: Mapping[str, int], label: str, **source: Any) -> Case:
    """A form at these sizes, with the usual scalars and with `source` set on each input that takes it."""
    outlines = form.outlines(sizes)
    inputs: dict[str, Source] = {}
    for each in signature.inputs:
        kind: dict[str, Any] = {
            key: source[key] for key in ("draw", *["index_dtype"] * (each.dtype == DtypeRule.INDEX)) if key in source
        }
        masked: dict[str, Any] = {**kind, "index_dtype": "bool"}
        items = [
            Generated(outline.shape, **(masked if name in form.masks else kind))
            for name, outline in outlines.items()
            if slot(name)[0] == each.name
        ]
        if each.name in form.absent:
            inputs[each.name] = None
        elif each.listed and items:
            inputs[each.name] = Listed(tuple(items))
        elif each.layout is Layout.DENSE or not items:
            inputs[each.name] = items[0] if items else Generated(**kind)
        else:
            shape, dense_dims = outlines[each.name]
            cells = prod(shape[: len(shape) - dense_dims])
            nnz = source.get("nnz", min((cells * 2 + 4) // 5, _MOST_ENTRIES))
            inputs[each.name] = Generated(shape, dense_dims=dense_dims, **{**source, "nnz": min(nnz, cells)})
    lists = {name: each.of_extents(outlines[name].shape) for name, each in signature.attrs.items() if name in outlines}
    shapes = dict.fromkeys("x".join(map(str, outline.shape)) or "0d" for outline in outlines.values())
    name = ",".join([f"{label}-{'+'.join(list(shapes)[:2])}", *worded(form.attrs)])
    name += "".join(f",dense={dims}" for dims in {outline.dense_dims for outline in outlines.values()} if dims)
    return Case(signature.name, name, inputs, {**usual_attrs(signature), **form.attrs, **lists}, generated=True)


def worded(attrs: Mapping[str, Any]) -> list[str]:
    return [f"{key}={'x'.join(map(str, v)) if isinstance(v, tuple) else v}" for key, v in attrs.items()]


def with_attrs(case: Case, attrs: Mapping[str, Any]) -> Case:
    return replace(case, name=",".join([case.name, *worded(attrs)]), attrs={**case.attrs, **attrs})


def redrawn(source: Source, **changes: Any) -> Source:
    """A generated tensor, or each of a list of them, with these fields changed."""
    if isinstance(source, Listed):
        return Listed(tuple(replace(item, **changes) for item in source.items))
    return source and replace(source, **changes)


def scalar_names(signature: Signature) -> list[str]:
    """The attributes that are factors of a polynomial, and so take any value."""
    return [name for name, attr in signature.attrs.items() if attr.kind is Kind.FLOAT and not attr.probes]


def subsets(names: Sequence[str]) -> Iterator[tuple[str, ...]]:
    for size in range(1, len(names) + 1):
        yield from itertools.combinations(names, size)
