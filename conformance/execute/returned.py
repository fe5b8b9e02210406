"""What a kernel returned: taken apart by name, and checked for shared memory."""

from collections.abc import Mapping, Sequence
from math import prod
from typing import Any

import numpy as np

from ...backends.device import Device
from ...backends.tensors import arrays_of
from .findings import Cause, Finding


def by_name(returned: Any, names: Sequence[str], wanted: Sequence[str], device: Device) -> dict[str, Any] | Finding:
    """The wanted outputs, still on the device, or the way in which the return value breaks the protocol."""
    if len(names) == 1:
        returned = (returned,)
    elif not isinstance(returned, tuple | list) or len(returned) != len(names):
        found = f"{len(returned)} value(s)" if isinstance(returned, tuple | list) else _kind(returned)
        return Finding(Cause.STRUCTURE, f"returned {found}; it must return ({', '.join(names)})")
    for name, value in zip(names, returned, strict=True):
        if (value is None) == (name in wanted):
            fault = "was wanted, but None was returned" if value is None else "was not wanted, so it must be None"
            return Finding(Cause.STRUCTURE, f"{name} {fault}")
        for part, array in arrays_of(value).items():
            if isinstance(array, tuple | list) or not device.holds(array):
                bare = "; a single output is returned bare" if len(names) == 1 and isinstance(array, tuple) else ""
                return Finding(Cause.STRUCTURE, f"{name}{part} is {_kind(array)}, not an array on {device.name}{bare}")
    return {name: value for name, value in zip(names, returned, strict=True) if name in wanted}


def _kind(value: Any) -> str:
    return "None" if value is None else f"a {type(value).__module__}.{type(value).__name__}".replace("builtins.", "")


def flatten(tensors: Mapping[str, Any]) -> dict[str, Any]:
    """Each array of these tensors, as "dy" or "dx.values"."""
    return {name + part: array for name, tensor in tensors.items() for part, array in arrays_of(tensor).items()}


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
