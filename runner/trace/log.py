"""Reads what log.h wrote: `lines` of JSON, each a kind of launch or a launch's tensors, whose bytes are `values`."""

import json
import struct
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from ...backends.dtypes import DTYPES
from ...backends.tensors import Coo, Csr, Shape, Tensor
from .tally import mapped

#: An attribute that the tracer could not read.
LOST: Any = {}


@dataclass(frozen=True)
class Seen:
    """A tensor. A sparse one has `parts`. One of another class, such as SelectedRows, has neither those nor a dtype."""

    shape: Shape | dict
    dtype: str | None = None
    parts: tuple["Seen", ...] = ()
    #: Where its first element is in `values`, if it was stored.
    at: int | None = None
    strides: tuple[int, ...] | None = None

    @property
    def blank(self) -> bool:
        """An output that its kernel did not make, which the gradient is handed all the same."""
        return self.shape == LOST or min(self.shape, default=0) < 0

    @property
    def plain(self) -> bool:
        """Whether a case can have its like."""
        return not self.blank and (self.dtype in DTYPES or bool(self.parts))

    @property
    def stored(self) -> bool:
        if self.parts:
            return all(part.stored for part in self.parts)
        return self.plain and (self.at is not None or 0 in self.shape)


#: One argument's tensors.
Slot = tuple[Seen | None, ...]


@dataclass(frozen=True)
class Kind:
    """Equal launches. Without `inputs`, the arguments were not read."""

    kind: int
    kernel: str
    dtype: str | None
    inputs: tuple[Slot, ...] | None = None
    attrs: tuple[Any, ...] = ()
    wanted: tuple[bool, ...] = ()
    #: Those that Paddle gave each output's tensors before the launch.
    shapes: tuple[tuple[Shape | dict, ...], ...] = ()
    #: The number of the file of --load that registered the kernel.
    library: int | None = None
    onednn: bool = False
    #: oneDNN applied a ReLU to the result, which makes it another kernel.
    relu: bool = False
    #: Attributes that oneDNN's context held.
    context: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Snapshot:
    kind: int
    #: From 1, among all launches.
    launch: int
    inputs: tuple[Slot, ...]
    outputs: tuple[Slot, ...]
    #: The numbers of the inputs that changed, though no output was to take their place.
    modified: tuple[int, ...]


class Log:
    def __init__(self, folder: Path) -> None:
        self._folder, self.tally = folder, mapped(folder)
        *lines, _ = (folder / "lines").read_bytes().split(b"\n")
        plain = [json.loads(line, object_hook=_number) for line in lines]
        kinds = (msgspec.convert(each, Kind) for each in plain if "kernel" in each)
        self.kinds = {each.kind: each for each in kinds if self.count(each)}
        snapshots = (msgspec.convert(each, Snapshot) for each in plain if "launch" in each)
        self.snapshots = sorted(snapshots, key=lambda each: each.launch)

    def count(self, kind: Kind) -> int:
        return self.tally.counts[kind.kind] if kind.kind < self.tally.most_kinds else 0

    @cached_property
    def _values(self) -> np.ndarray:
        return np.memmap(self._folder / "values", np.uint8, "r")

    def tensor(self, seen: Seen) -> Tensor:
        """A view of the stored values."""
        shape = tuple(seen.shape)
        if seen.parts:
            sparse: Any = Coo if len(seen.parts) == 2 else Csr
            return sparse(*map(self.tensor, seen.parts), shape)
        dtype = DTYPES[str(seen.dtype)]
        if seen.at is None:
            return np.empty(shape, dtype)
        strides = seen.strides and tuple(stride * dtype.itemsize for stride in seen.strides)
        return np.ndarray(shape, dtype, self._values, seen.at, strides)


def _number(fields: dict[str, Any]) -> Any:
    if "imag" in fields:
        return complex(fields["real"], fields["imag"])
    return struct.unpack("d", struct.pack("Q", fields["bits"]))[0] if "bits" in fields else fields
