"""The plain data of a specification: all that a process needs to plan cases without loading the backend."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from numbers import Integral, Real
from pathlib import Path
from typing import Any

import numpy as np

from ...backends.dtypes import dtype_name
from ...backends.errors import UsageError, unknown
from ...backends.prototype import Kind, Prototype
from .forms import Form

MAX_RANK = 9
RESERVED = ("ctx", "backend", "outputs", "threads")


@dataclass(frozen=True)
class Signature(Prototype):
    forms: tuple[Form, ...]
    #: The file of its written cases.
    cases: Path | None
    #: Its outputs are sums of products of its inputs, so that the size of a value changes nothing.
    polynomial: bool
    #: A sparse input may not repeat a cell.
    coalesced: bool
    #: The inputs that are saved or have a domain, and so cannot take just any value.
    constrained: frozenset[str]
    #: Each element of an output is a function of the same element of the inputs, which may be any number.
    pointwise: bool = False
    #: Calls that its family has chosen, as forms with no symbols.
    chosen: tuple[Form, ...] = ()

    def read_by(self, outputs: Sequence[str]) -> set[str]:
        """The inputs whose values these outputs depend on."""
        wanted = (each for each in self.outputs if each.name in outputs)
        return {name for each in wanted for name in (self.input_names if each.reads is None else each.reads)}

    def wanted(self, outputs: Sequence[str] | None) -> tuple[str, ...]:
        """The named outputs in the kernel's order, or all for None."""
        if outputs is None:
            return self.output_names
        for name in outputs:
            if name not in self.output_names:
                raise UsageError(unknown(f"output of {self.name}", name, self.output_names))
        if not outputs:
            raise UsageError("at least one output must be wanted")
        return tuple(name for name in self.output_names if name in outputs)

    def require_dtype(self, dtype: str) -> None:
        if dtype not in self.dtypes:
            raise UsageError(f"{self.name} is not specified for {dtype}; its dtypes are {', '.join(self.dtypes)}")

    def attribute(self, name: str, value: Any, rounded: bool = True) -> Any:
        """An attribute's value as a kernel gets it."""
        if name not in self.attrs:
            raise UsageError(unknown(f"attribute of {self.name}", name, self.attrs))
        attr = self.attrs[name]
        if attr.kind is Kind.DTYPE:
            return None if value is None else dtype_name(value)
        result = (_READERS | _COMPLEX_READERS if attr.imaginary else _READERS)[attr.kind](value)
        if result is None:
            raise UsageError(f"attribute {name} must be a {attr.kind}, not {value!r}")
        if attr.kind is Kind.STRING and attr.probes and result not in attr.probes:
            raise UsageError(unknown(f"{name} of {self.name}", result, attr.probes))
        return float(np.float32(result)) if rounded and attr.kind is Kind.FLOAT else result


def _whole(value: Any) -> int | None:
    whole = isinstance(value, Integral) or (isinstance(value, float) and value.is_integer())
    return int(value) if whole and not isinstance(value, bool) else None


def _listed(read: Callable[[Any], Any], value: Any) -> tuple[Any, ...] | None:
    items = tuple(map(read, value if isinstance(value, list | tuple | np.ndarray) else [value]))
    return None if None in items else items


def _scalar(value: Any) -> float | None:
    return int(value) if isinstance(value, Integral) else _real(value)


def _complex(value: Any) -> complex | None:
    if isinstance(value, complex | np.complexfloating):
        return complex(value) if value.imag else float(value.real)
    return _scalar(value)


def _real(value: Any, largest: float = 1.7976931348623157e308) -> float | None:
    number: Any = value
    fits = isinstance(value, Real) and not isinstance(value, bool) and not largest < abs(number) < np.inf
    return float(number) if fits else None


_READERS: dict[Kind, Callable[[Any], Any]] = {
    Kind.BOOL: lambda value: bool(value) if isinstance(value, bool | np.bool_) else None,
    Kind.INT: _whole,
    Kind.FLOAT: lambda value: _real(value, 3.4028235e38),
    Kind.DOUBLE: _real,
    Kind.SCALAR: _scalar,
    Kind.STRING: lambda value: value if isinstance(value, str) else None,
    Kind.INTS: partial(_listed, _whole),
    Kind.SCALARS: partial(_listed, _scalar),
    Kind.STRINGS: partial(_listed, lambda value: value if isinstance(value, str) else None),
}
_COMPLEX_READERS = {Kind.SCALAR: _complex, Kind.SCALARS: partial(_listed, _complex)}
