"""What a kernel returned: taken apart by name, and checked for shared memory."""

from collections.abc import Mapping
from dataclasses import replace
from math import prod
from typing import Any

import numpy as np

from ...backends.device import Device
from ...backends.dtypes import DTYPES, PACKED
from ...backends.errors import InvalidArgument
from ...backends.packing import packed_shape, unpack
from ...backends.prototype import Prototype
from ...backends.tensors import arrays_of
from ..claims.findings import Cause, Clue, Finding, Sign
from ..inputs.arguments import Arguments


def by_name(returned: Any, prototype: Prototype, arguments: Arguments, device: Device) -> dict[str, Any] | Finding:
    """The outputs that were asked for, still on the device, or the way in which the return breaks the protocol."""
    names, asked = prototype.output_names, asked_for(prototype, arguments)
    if len(names) == 1:
        returned = (returned,)
    elif not isinstance(returned, tuple | list) or len(returned) != len(names):
        found = f"{len(returned)} value(s)" if isinstance(returned, tuple | list) else _kind(returned)
        return Finding.of(Cause.STRUCTURE, Sign.COUNT, found, ", ".join(names))
    outputs, shapes = {}, {} if isinstance(arguments.shapes, InvalidArgument) else arguments.shapes
    for each, value in zip(prototype.outputs, returned, strict=True):
        if shapes and each.name not in shapes:
            # Such as cuDNN's reserve_space, which only the gradient can judge.
            saved = each.private and hasattr(value, "shape") and device.holds(value)
            outputs |= {each.name: value} if saved else {}
            continue
        if (value is None) == (each.name in asked):
            return Finding.of(Cause.STRUCTURE, Sign.MISSING if value is None else Sign.UNWANTED, each.name)
        if each.listed and value is not None and shapes:
            if not isinstance(value, tuple | list) or len(value) != len(shapes[each.name]):
                return Finding.of(Cause.STRUCTURE, Sign.NOT_A_LIST, each.name, len(shapes[each.name]))
            value = list(value)
        for part, array in arrays_of(value).items() if each.listed or not isinstance(value, list) else [("", value)]:
            if isinstance(array, tuple | list) or not device.holds(array):
                finding = Finding.of(Cause.STRUCTURE, Sign.NOT_AN_ARRAY, each.name + part, _kind(array), device.name)
                return finding.noting(*[Clue(Sign.NOT_BARE)] * (len(names) == 1 and isinstance(array, tuple)))
        outputs |= {each.name: value} if each.name in asked else {}
    return outputs


def unpacked(outputs: dict[str, Any], arguments: Arguments) -> dict[str, Any] | Finding:
    """Outputs on the host, with those of int4 as a value for each element."""
    for name, leaf in arguments.leaves.items():
        if leaf.dtype in PACKED and name in outputs:
            stored = replace(leaf, shape=packed_shape(leaf.shape), dtype=DTYPES["uint8"])
            if finding := stored.misfit(f"the packed {name}", outputs[name]):
                return replace(finding, output=name)
            outputs[name] = unpack(outputs[name], leaf.shape).astype(leaf.dtype)
    return outputs


def asked_for(prototype: Prototype, arguments: Arguments) -> tuple[str, ...]:
    """The outputs that are judged, and those that a kernel always makes."""
    made = prototype.output_names if isinstance(arguments.shapes, InvalidArgument) else arguments.shapes
    return tuple(o.name for o in prototype.outputs if o.name in made and (o.name in arguments.wanted or not o.optional))


def _kind(value: Any) -> str:
    return "None" if value is None else f"a {type(value).__module__}.{type(value).__name__}".replace("builtins.", "")


def flatten(tensors: Mapping[str, Any]) -> dict[str, Any]:
    """Each array of these tensors, as "dy" or "dx.values"."""
    return {name + part: array for name, tensor in tensors.items() for part, array in arrays_of(tensor).items()}


def owner(name: str) -> str:
    """The input or output of which "dx.values" or "x[1]" is an array."""
    return name.partition(".")[0].partition("[")[0]


def is_index(name: str) -> bool:
    return name.endswith((".indices", ".crows", ".cols"))


class Spans:
    """Named arrays on one device, and which of them share memory."""

    def __init__(self, device: Device, arrays: Mapping[str, Any]) -> None:
        self._arrays = {name: (array, device.span(array)) for name, array in arrays.items() if prod(array.shape)}

    def overlaps(self, others: "Spans") -> list[tuple[str, str]]:
        return [
            (name, other)
            for name, mine in self._arrays.items()
            for other, theirs in others._arrays.items()
            if (others is not self or name < other) and _share(*mine, *theirs)
        ]

    def folded(self) -> list[str]:
        """Arrays whose own elements share memory, as those of a broadcast view do."""
        return [
            name
            for name, (array, span) in self._arrays.items()
            if span and span[1] - span[0] < prod(array.shape) * getattr(array.dtype, "itemsize", 1)
        ]


def _share(left: Any, left_span: tuple[int, int] | None, right: Any, right_span: tuple[int, int] | None) -> bool:
    if left_span is None or right_span is None:
        return left is right
    if left_span[0] >= right_span[1] or right_span[0] >= left_span[1]:
        return False
    return not (isinstance(left, np.ndarray) and isinstance(right, np.ndarray)) or np.shares_memory(left, right)
