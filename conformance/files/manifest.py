"""The manifest of an export. It is a stored format, which docs/export.md describes: what is written must stay readable.

It is JSON with one call on each line, and with keys such as "in.x" that occur once in it, so that C needs only strstr.
"""

import codecs
import json
from collections.abc import Iterable, Iterator, Mapping
from enum import StrEnum
from math import isfinite
from pathlib import Path
from typing import Annotated, Any

import msgspec
import numpy as np
from msgspec import Meta, Raw, Struct

from ...backends.errors import UsageError
from ...backends.tensors import Layout
from ..claims.parts import Tolerance
from ..numerics.arithmetic import Origin
from .case import Refusal

FORMAT, VERSION = "phi-run-export", 1
MANIFEST = "manifest.json"
#: The endings of what the board reads, what it writes, and what only the judge reads.
INPUT, OUTPUT, REFERENCE = ".in", ".out", ".ref"
#: In the shape of an output, the extent that depends on the values.
OPEN = -1

#: One folder and one name, neither of which can be "..", so that no path leaves the export.
File = Annotated[str, Meta(pattern=r"(?a)^\w[\w-]*/\w[\w.-]*\Z")]
_Extent = Annotated[int, Meta(ge=OPEN)]
_Count = Annotated[int, Meta(ge=0)]
_PREFIXES = {"attrs": "attr", "inputs": "in", "outputs": "out", "expected": "expected", "unrounded": "unrounded"}


class Role(StrEnum):
    """What a call is to its case."""

    FIRST = "first"
    #: New values in the shapes of the first.
    SECOND = "second"
    FURTHER = "further"
    #: One of a series of sizes, which has no first.
    SERIES = "series"
    #: A range of bit patterns, in a case of one call.
    SWEEP = "sweep"


class Entry(Struct, frozen=True, omit_defaults=True):
    """An array and its file. Or the head of a sparse tensor or a list, whose arrays have entries of their own."""

    layout: Layout = Layout.DENSE
    #: Of the tensors of a list.
    count: _Count | None = None
    dtype: str = ""
    shape: tuple[_Extent, ...] | None = None
    bytes: _Count | None = None
    #: What the reference finds for an OPEN extent.
    entries: _Count | None = None
    file: File | None = None
    sha256: str = ""


class Terms(Struct, frozen=True, omit_defaults=True):
    """How a call is judged. A board reads none of it."""

    role: Role
    origin: Origin
    wanted: tuple[str, ...]
    own: bool = False
    #: Which call of a series it is, in words.
    where: str = ""
    #: A user's case file.
    source: str = ""
    tolerance: Tolerance | None = None
    error: Refusal | None = None
    message: str = ""
    allow: tuple[str, ...] = ()
    #: Attributes as the case file wrote them, where rounding changed them.
    written: dict[str, Any] = {}
    #: `check` would make calls for this case that the export lacks.
    partial: bool = False
    #: How often a traced program made it.
    launches: int = 0


class Call(Struct, frozen=True):
    kernel: str
    dtype: str
    case: str
    #: Where the board may say why it made no outputs, and that it lacks the kernel in this dtype.
    status: File
    absent: File
    judge: Terms
    attrs: dict[str, Any]
    #: By the name of an array, such as "x.values" or "x[1]". None is an absent input, or an output not to be made.
    inputs: dict[str, Entry | None]
    outputs: dict[str, Entry | None]
    expected: dict[str, Entry | None]
    unrounded: dict[str, Entry | None]

    @property
    def prefix(self) -> str:
        """How the names of its files start."""
        return self.status.rpartition("-")[0]

    @property
    def answers(self) -> list[str]:
        return [entry.file for entry in self.outputs.values() if entry and entry.file]


class Header(Struct, frozen=True):
    #: Of phi-run.
    release: str
    seed: int
    #: Of the calls.
    count: int
    #: The filters that chose the cases, and whether case files did.
    cases: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    dtypes: tuple[str, ...] = ()
    files: bool = False
    #: A limit on size left out calls.
    limited: bool = False
    #: The kernels that were asked for by name, each with the dtypes in which it must run.
    required: dict[str, tuple[str, ...]] = {}
    #: As in the Environment.
    suites: dict[str, dict[str, tuple[str, ...]]] = {}
    notes: tuple[str, ...] = ()


class Key(Struct, frozen=True):
    """The calls with one key make one result."""

    kernel: str
    dtype: str
    case: str
    source: str


class _Stamp(Struct):
    format: Any = None
    version: Any = None


class _Body(Struct):
    calls: list[Raw]


def attribute_text(value: Any) -> Any:
    """JSON has no infinity and no NaN, so those are strings that strtod reads."""
    if isinstance(value, tuple | list):
        return list(map(attribute_text, value))
    value = value.item() if isinstance(value, np.generic) else value
    if isinstance(value, complex):
        return {"real": attribute_text(value.real), "imag": attribute_text(value.imag)}
    return str(value) if isinstance(value, float) and not isfinite(value) else value


def attribute_number(value: Any) -> Any:
    if isinstance(value, list):
        return tuple(map(attribute_number, value))
    if isinstance(value, dict) and value.keys() == {"real", "imag"}:
        return complex(attribute_number(value["real"]), attribute_number(value["imag"]))
    return float(value) if value in ("inf", "-inf", "nan") else value


def _compact(fields: Mapping[str, Any]) -> str:
    return json.dumps(fields, separators=(",", ":"), allow_nan=False)


def line_of(call: Call) -> str:
    fields = msgspec.to_builtins(call)
    terms = fields.pop("judge")
    named = {f"{prefix}.{name}": each for key, prefix in _PREFIXES.items() for name, each in fields.pop(key).items()}
    return _compact(fields | named | {"judge": terms})


def manifest_text(header: Header, lines: Iterable[str]) -> Iterator[str]:
    yield _compact({"format": FORMAT, "version": VERSION, **msgspec.to_builtins(header)})[:-1] + ',"calls":['
    for at, line in enumerate(lines):
        yield f"{',' * bool(at)}\n{line}"
    yield "\n]}\n"


def belongs_to(folder: Path, path: Path) -> bool:
    """Whether judging the export in `folder` may read this file."""
    real, root = path.resolve(), folder.resolve()
    return real == root / MANIFEST or (real.parent.parent == root and real.suffix in (INPUT, OUTPUT, REFERENCE))


class Manifest:
    """Calls stay as text until they are asked for, since a suite has hundreds of thousands."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / MANIFEST
        if not self.path.is_file():
            why = f"it has no {MANIFEST}" if folder.is_dir() else "there is no such folder"
            raise UsageError(f"{folder} is not an export: {why}; `phi-run export --out DIR` writes one")
        text = self.path.read_bytes().removeprefix(codecs.BOM_UTF8)
        try:
            self._require_version(msgspec.json.decode(text, type=_Stamp))
            self.header = msgspec.json.decode(text, type=Header)
            self._calls = msgspec.json.decode(text, type=_Body).calls
        except (msgspec.DecodeError, UnicodeError) as error:
            raise UsageError(f"{self.path} is damaged, or not UTF-8: {error}; copy or export it again") from None
        if len(self._calls) != self.header.count:
            raise UsageError(
                f"{self.path} lists {len(self._calls):,} calls, but {self.header.count:,} were exported; "
                "restore it, and judge a part with --kernel, --dtype or --case"
            )
        #: The numbers of each result's calls.
        self.cases: dict[Key, list[int]] = {}
        for at in range(len(self._calls)):
            call = self.call(at)
            self.cases.setdefault(Key(call.kernel, call.dtype, call.case, call.judge.source), []).append(at)

    def _require_version(self, stamp: _Stamp) -> None:
        if stamp.format != FORMAT or type(stamp.version) is not int or stamp.version < 1:
            raise UsageError(f'{self.path} is not the manifest of an export: it lacks "format":"{FORMAT}" or a version')
        if stamp.version > VERSION:
            raise UsageError(
                f"{self.path} has format version {stamp.version}, and this phi-run reads up to {VERSION}; "
                "upgrade phi-run, or export again with this one"
            )

    def call(self, at: int) -> Call:
        try:
            fields = msgspec.json.decode(self._calls[at], type=dict[str, Any])
            parts = [(*key.partition(".")[::2], each) for key, each in fields.items()]
            named = {key: {n: each for p, n, each in parts if p == prefix} for key, prefix in _PREFIXES.items()}
            return msgspec.convert(fields | named, Call)
        except (msgspec.DecodeError, UnicodeError) as error:
            why = "a file's path must be FOLDER/NAME, inside the export" if "regex" in str(error) else error
            raise UsageError(f"{self.path}: call {at + 1}: {why}") from None
