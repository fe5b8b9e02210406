"""A case: one kernel, where its inputs come from, and what must come out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, StrEnum, auto
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from ...backends.errors import UsageError
from ...backends.tensors import Shape, Tensor
from ..claims.parts import Tolerance
from ..numerics.limits import check_tensor_bytes
from ..spec.forms import Form
from .bits import Bits

LARGE = "large"
#: The name of the one skip that stands for all the cases of a kernel or dtype that a backend lacks.
EVERY_CASE = "*"


class Draw(StrEnum):
    """Kinds of generated values."""

    RANDOM = "random"
    EXACT = "exact"
    POSITIVE = "positive"
    SPECIAL = "special"
    INFINITE = "infinite"
    WIDE = "wide"
    TINY = "tiny"
    TIMES_10 = "times-10"
    TIMES_60 = "times-60"
    THOUSANDTHS = "thousandths"
    PLUS_300 = "plus-300"
    PLUS_10000 = "plus-10000"
    EDGES = "edges"
    TIES = "ties"
    MASKED = "masked"
    DOMINANT = "dominant"
    HALFWAY = "halfway"
    HUGE = "huge"
    ZEROS = "zeros"
    NAN = "nan"
    ZIPF = "zipf"
    MINUS_300 = "minus-300"
    MINUS_10000 = "minus-10000"
    NANS = "nans"
    MIXED = "mixed"


class Pattern(StrEnum):
    """Where the entries of a generated sparse tensor lie."""

    UNIFORM = "uniform"
    SHUFFLED = "shuffled"
    REPEATED = "repeated"
    REPEATED_SORTED = "repeated-sorted"
    ZEROS = "zeros"
    EMPTY_FIRST = "empty-first"
    EMPTY_MIDDLE = "empty-middle"
    EMPTY_LAST = "empty-last"
    LONG_ROW = "long-row"
    LONG_COLUMN = "long-column"
    POWER_LAW = "power-law"
    CORNERS = "corners"
    DIAGONAL = "diagonal"
    BANDED = "banded"
    EQUAL_ROWS = "equal-rows"


class Order(StrEnum):
    """The order in which the entries of a pattern are stored."""

    KEPT = "kept"
    SHUFFLED = "shuffled"
    SHUFFLED_IN_ROWS = "shuffled-in-rows"


class Series(Enum):
    """What changes between the calls of a probe. judge/series.py makes them."""

    SIZES = auto()
    OFFSETS = auto()
    SKEWED = auto()
    THREADS = auto()
    SHARED = auto()
    ARGUMENTS = auto()
    DTYPES = auto()
    VALUES = auto()
    CALLERS = auto()
    OVERFLOW = auto()


class Refusal(StrEnum):
    INVALID_ARGUMENT = "invalid_argument"
    UNIMPLEMENTED = "unimplemented"


@dataclass(frozen=True)
class Generated:
    """Seeded values, or `fill` everywhere. With no shape, one is chosen that fits the other inputs."""

    shape: Shape | None = None
    draw: Draw = Draw.RANDOM
    fill: complex | None = None
    nnz: int | None = None
    density: float | None = None
    pattern: Pattern = Pattern.UNIFORM
    index_dtype: str = "int64"
    dense_dims: int = 0
    order: Order = Order.KEPT


@dataclass(frozen=True, eq=False)
class Written:
    """Numbers as they were written, not yet rounded to a dtype."""

    tensor: Tensor

    @classmethod
    def filled(cls, shape: Shape, value: complex) -> "Written":
        check_tensor_bytes(shape, 16)
        return cls(np.full(shape, value))


@dataclass(frozen=True)
class Stored:
    path: Path
    key: str | None = None
    index_dtype: str | None = None


@dataclass(frozen=True)
class Listed:
    items: tuple[Generated | Written | Stored, ...]


#: None is an absent input.
Source: TypeAlias = Generated | Written | Stored | Bits | Listed | None


@dataclass(frozen=True)
class Expectation:
    outputs: Mapping[str, Written | Stored | Listed] = field(default_factory=dict)
    error: Refusal | None = None
    message: str = ""


@dataclass(frozen=True)
class Sweep:
    """A form at many sizes, whose calls make one result."""

    form: Form
    #: The sizes that change, by symbol or as "nnz".
    points: Sequence[Mapping[str, int]]
    #: Those that do not.
    sizes: Mapping[str, int]
    #: Fields of each generated input.
    source: Mapping[str, Any]


@dataclass(frozen=True)
class Launch:
    """One call that a traced program made, with the tensors that it really had."""

    #: From 1, among all the launches of the trace.
    number: int
    inputs: Mapping[str, Source]
    #: Those of a list stand alone, as "out[1]", since a caller may want only some.
    outputs: Mapping[str, Written | Stored]
    #: The inputs that the kernel changed, though it was only to read them.
    modified: tuple[str, ...] = ()
    #: The outputs that the caller asked for, and that got no memory.
    unmade: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Case:
    kernel: str
    name: str
    inputs: Mapping[str, Source] = field(default_factory=dict)
    attrs: Mapping[str, Any] = field(default_factory=dict)
    outputs: tuple[str, ...] | None = None
    expect: Expectation = field(default_factory=Expectation)
    backends: Mapping[str, Expectation] = field(default_factory=dict)
    #: None is every dtype of the specification, none of them named.
    dtypes: tuple[str, ...] | None = None
    tags: frozenset[str] = frozenset()
    tolerance: Tolerance | None = None
    #: The least number of calls, for races.
    repeat: int = 1
    #: A generated case expects whatever the shape check decides.
    generated: bool = False
    file: Path | None = None
    line: int = 0
    #: Further calls. With a sweep, they take the place of the usual ones.
    series: Series | None = None
    sweep: Sweep | None = None
    #: How often a traced program made this call.
    count: int = 0
    #: Attributes whose values the trace could not read. The case is skipped while any is not among `attrs`.
    unrecovered: tuple[str, ...] = ()
    launches: tuple[Launch, ...] = ()
    #: For inputs that may have another dtype than their usual one.
    input_dtypes: Mapping[str, str] = field(default_factory=dict)


class CannotHold(UsageError):
    """A value that the dtype cannot hold."""


class DoesNotFit(Exception):
    """A case needs more memory than is free."""
