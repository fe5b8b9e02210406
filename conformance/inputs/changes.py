"""Arguments that differ from others in one thing, for kernels that remember too little of a call."""

import itertools
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from math import prod
from typing import Any

import numpy as np

from ...backends.dtypes import is_floating
from ...backends.prototype import DtypeRule
from ...backends.tensors import Coo, Csr, Layout, arrays_of, layout_of, values_of, with_values
from ..files.case import Case, Draw, Generated, Listed
from ..numerics.arithmetic import Origin
from ..numerics.sparse import assemble, positions
from ..spec.definition import Definition
from ..spec.domains import Among, Index, Within
from ..spec.forms import slot
from ..spec.signature import Signature
from .arguments import Arguments
from .instances import redrawn, scalar_names
from .mixtures import FINITE_SPECKS
from .modes import choices


def alternatives(signature: Signature, case: Case, sizes: Mapping[str, int]) -> dict[str, list[tuple[Any, Case]]]:
    """For each thing that can change while the shapes stay, its other values, and the case with each, valid or not."""
    found: dict[str, list[tuple[Any, Case]]] = {}
    for name in signature.attrs:
        values = [*choices(signature).get(name, ()), *(0.0, 1.0, 0.3) * (name in scalar_names(signature))]
        for form in signature.forms:
            if name in form.shapes:
                outline = form.outlines(dict.fromkeys(form.symbols, max(sizes.values(), default=2)))[name]
                values.append(signature.attrs[name].of_extents(outline.shape))
            values.append(form.attrs.get(name, signature.defaults[name]))
        own = case.attrs.get(name, signature.defaults[name])
        others = (value for at, value in enumerate(values) if value not in (own, None, *values[:at]))
        found[name] = [(value, replace(case, attrs={**case.attrs, name: value})) for value in others]
    optional = [each.name for each in signature.outputs if each.optional]
    found["the only output wanted"] = [(name, replace(case, outputs=(name,))) for name in optional if optional[1:]]
    absent = (each.name for each in signature.inputs if each.optional and case.inputs[each.name])
    found["the absent input"] = [(name, replace(case, inputs={**case.inputs, name: None})) for name in absent]
    indexed = (
        each.name for each in signature.inputs if each.layout is not Layout.DENSE or each.dtype == DtypeRule.INDEX
    )
    if narrow := {name: redrawn(case.inputs[name], index_dtype="int32") for name in indexed}:
        found["the index dtype"] = [("int32", replace(case, inputs={**case.inputs, **narrow}))]
    for mix, names in ((mix, names) for mix, names in signature.mixes.items() if mix.probed):
        mixed = [(dtype, replace(case, input_dtypes=dict.fromkeys(names, dtype))) for dtype in mix.dtypes]
        found[f"the dtype of {names[0]}"] = mixed
    return found


def with_each_scalar(signature: Signature, case: Case, arguments: Arguments) -> Iterator[tuple[str, float, Case]]:
    """An input of rank 0 cannot hold `mixed` values, so it takes each in a call of its own."""
    free = signature.read_by(arguments.wanted) - signature.constrained
    for name in (name for name in signature.input_names if name in free):
        source = case.inputs.get(name)
        tensor: Any = arguments.values[name]
        if isinstance(tensor, list) and tensor:
            source, tensor = source.items[0] if isinstance(source, Listed) else source, tensor[0]
        if (
            isinstance(source, Generated)
            and source.draw is Draw.MIXED
            and not isinstance(tensor, list)
            and not tensor.shape
            and is_floating(tensor.dtype)
        ):
            for value in (*FINITE_SPECKS, -np.inf, np.inf, np.nan):
                filled = redrawn(case.inputs[name], fill=value)
                yield name, value, replace(case, inputs={**case.inputs, name: filled})


def _tensors(spec: Definition, arguments: Arguments) -> dict[str, Any]:
    """The inputs by slot."""
    inputs = ((name, arguments.values[name]) for name in spec.signature.input_names)
    parts = ((name, arrays_of(each) if isinstance(each, list) else {"": each}) for name, each in inputs)
    return {name + at: tensor for name, each in parts for at, tensor in each.items() if tensor is not None}


def _with(arguments: Arguments, tensors: Mapping[str, Any]) -> Arguments:
    values = dict(arguments.values)
    for name in {slot(name)[0] for name in tensors}:
        listed = isinstance(values[name], list)
        values[name] = (
            [tensors.get(name + at, a) for at, a in arrays_of(values[name]).items()] if listed else tensors[name]
        )
    return replace(arguments, values=values, origin=Origin.ANY)


def _tied(spec: Definition) -> set[str]:
    """The saved inputs, and those that they were computed from."""
    return {*spec.saved, *(name for each in spec.saved.values() for name in each.names.values())}


def sharings(spec: Definition, arguments: Arguments, taken: Collection[str]) -> list[tuple[Collection[str], Arguments]]:
    """The arguments with one tensor as several inputs: as all that it can be, then as each two. None is `taken`."""
    alike: dict[object, list[str]] = {}
    tensors, tied = {} if spec.fitted else _tensors(spec, arguments), _tied(spec)
    # The first of a group keeps its values.
    for name, each in sorted(tensors.items(), key=lambda item: slot(item[0])[0] not in tied):
        if slot(name)[0] not in (*taken, *spec.signature.constrained):
            alike.setdefault((type(each), each.shape, each.dtype, values_of(each).shape[1:]), []).append(name)
    groups = [*map(tuple, alike.values()), *(two for each in alike.values() for two in itertools.combinations(each, 2))]
    free = (group for group in dict.fromkeys(groups) if group[1:] and slot(group[1])[0] not in tied)
    return [(group, _with(arguments, dict.fromkeys(group, tensors[group[0]]))) for group in free]


def edits(spec: Definition, arguments: Arguments, rng: np.random.Generator) -> Iterator[tuple[str, Arguments]]:
    """The arguments as one inner value of each input changes after another, and then one index of a sparse one."""
    read, tied = spec.signature.read_by(arguments.wanted), _tied(spec)
    for name, tensor in _tensors(spec, arguments).items():
        values, domain = np.array(values_of(tensor), order="C"), spec.domain(slot(name)[0], arguments.values)
        flat = values.reshape(-1)
        if slot(name)[0] not in read - tied or not flat.size or not isinstance(domain, Among | Index | Within | None):
            continue
        at = min(int(rng.integers(flat.size // 3, flat.size * 2 // 3 + 1)) | 1, flat.size - 1)
        if domain:
            flat[at] = flat[np.argmax(flat != flat[at])]
        else:
            flat[at] = (-5 if np.real(flat[at]) > 0 else 5) if is_floating(flat.dtype) else ~flat[at]
        yield name, (arguments := _with(arguments, {name: with_values(tensor, values)}))
    for name in (
        name
        for name, each in _tensors(spec, arguments).items()
        if isinstance(each, Coo | Csr) and name in read and not spec.fitted
    ):
        tensors = _tensors(spec, arguments)
        sparse, at = tensors[name].shape[: tensors[name].sparse_dims], positions(tensors[name])
        # An entry moves on by one along an axis, where that keeps the entries sorted and distinct.
        for step in dict.fromkeys(prod(sparse[axis + 1 :]) for axis in range(len(sparse))):
            if len(room := np.flatnonzero(np.diff(at)[1:] > step) + 1):
                at[room[len(room) // 2]] += step
                moved = {
                    key: assemble(layout_of(each), at, each.values, each.shape, each.index_dtype)
                    for key, each in tensors.items()
                    if key == name or (spec.one_pattern and isinstance(each, Coo | Csr))
                }
                yield f"the indices of {name}", (arguments := _with(arguments, moved))
