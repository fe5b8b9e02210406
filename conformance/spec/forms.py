"""The families of shapes that a kernel takes. They complete partial inputs, and drive the probes and the fuzzer."""

import itertools
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from enum import Enum
from functools import cached_property
from math import prod
from typing import Any, NamedTuple

from ...backends.errors import InvalidArgument
from ...backends.shapes import align
from ...backends.tensors import Layout, Shape

# Small enough to print, and distinct so that a wrong axis shows.
SMALL_EXTENTS = (3, 4, 2, 5, 2, 3, 2, 2, 2)
#: In a form, the kernel's first input, whatever its name.
FIRST = "_"


class Outline(NamedTuple):
    """What a generator knows of a tensor."""

    shape: Shape
    dense_dims: int = 0


def slot(name: str) -> tuple[str, str]:
    """ "x[1]" as the input "x" and the place "[1]". Any other name has no place."""
    stem, bracket, rest = name.partition("[")
    return stem, bracket + rest


class Role(Enum):
    #: As a variant, and also with each extent empty and past the launch limits, and with every kind of value.
    MAIN = "main"
    #: Its extents and attributes meet in every three.
    VARIANT = "variant"
    #: Called at least once.
    CORNER = "corner"
    #: Left to the fuzzer.
    RARE = "rare"


@dataclass(frozen=True)
class Form:
    """Shapes in symbols, by input or list attribute: `{"x": "m n", "vec": "n"}`.

    An extent is a symbol, a number or a product such as `a*b`. A COO tensor's dense dims follow a bar: `"a b | d"`.
    The tensors of a list are `x[0]`, `x[1]` and so on.
    """

    shapes: Mapping[str, str]
    attrs: Mapping[str, Any] = field(default_factory=dict)
    role: Role = Role.MAIN
    #: Optional inputs that it leaves out.
    absent: tuple[str, ...] = ()
    #: Those of its shapes that are of outputs, once it is a signature's.
    results: Mapping[str, str] = field(default_factory=dict)
    #: The tensors of indices that are masks, of bool.
    masks: tuple[str, ...] = field(default=(), repr=False)

    @property
    def rank(self) -> int:
        """The highest of its shapes'."""
        return max((len(self.extents(name)) for name in self.shapes), default=0)

    def renamed(self, names: Callable[[str], Sequence[str]]) -> "Form":
        """With each tensor or attribute under every one of its new `names`."""
        return Form(
            {new + at: text for key, text in self.shapes.items() for old, at in [slot(key)] for new in names(old)},
            {new: value for old, value in self.attrs.items() for new in names(old)},
            self.role,
            tuple(new for old in self.absent for new in names(old)),
            masks=tuple(new + at for old, at in map(slot, self.masks) for new in names(old)),
        )

    def extents(self, name: str) -> list[list[str]]:
        return self._extents[name]

    @cached_property
    def _extents(self) -> dict[str, list[list[str]]]:
        return {
            name: [each.split("*") for each in text.replace("|", " ").split()] for name, text in self.shapes.items()
        }

    def dense_dims(self, name: str) -> int:
        return len(self.shapes[name].partition("|")[2].split())

    @cached_property
    def symbols(self) -> list[str]:
        factors = (factor for name in self.shapes for extent in self.extents(name) for factor in extent)
        return list(dict.fromkeys(factor for factor in factors if factor.isidentifier()))

    def outlines(self, sizes: Mapping[str, int]) -> dict[str, Outline]:
        """The shapes at these sizes. Other symbols get small ones."""
        sizes = dict(zip(self.symbols, itertools.cycle(SMALL_EXTENTS))) | dict(sizes)
        return {
            name: Outline(
                tuple(prod(sizes[f] if f in sizes else int(f) for f in extent) for extent in self.extents(name)),
                self.dense_dims(name),
            )
            for name in self.shapes
        }


def corners(attr: str, rows: Iterable[tuple[str, Any]], **others: Any) -> list[Form]:
    """Each row is the shape of the first input, and the value of `attr`."""
    return [Form({FIRST: text}, {attr: value, **others}, Role.CORNER) for text, value in rows]


def ranks(lowest: int = 1, highest: int = 4) -> list[str]:
    """A shape of each rank."""
    return [" ".join("abcdefghi"[:rank]) for rank in range(lowest, highest + 1)]


def of_any_rank(name: str, absent: tuple[str, ...] = ()) -> list[Form]:
    """For a kernel that takes its tensors as flat ones. Only the main form leaves out the `absent` inputs."""
    variants = (Form({name: text}, role=Role.VARIANT) for text in ranks(2))
    deep = (Form({name: text}, role=Role.CORNER) for text in ("", *ranks(5, 5), *ranks(9, 9)))
    return [Form({name: "n"}, absent=absent), *variants, *deep]


def each_axis(lowest: int = 1) -> Iterator[tuple[str, int, Role]]:
    """Each axis of each rank up to 5, counted both ways: a shape with `{}` at the axis, the axis, and its role."""
    for rank in range(lowest, 6):
        for axis in range(-rank, rank) if rank < 5 else (-1, 1, 4):
            text = " ".join("{}" if at == axis % rank else symbol for at, symbol in enumerate("abcde"[:rank]))
            yield text, axis, Role.VARIANT if axis >= -1 and rank < 5 else Role.CORNER


def along_each_axis(attr: str, lowest: int = 1) -> list[Form]:
    return [Form({FIRST: text.format("n")}, {attr: axis}, role) for text, axis, role in each_axis(lowest)]


class Generator:
    """Completes any partial set of shapes from the first form that fits them. Override `complete` for other rules."""

    def __init__(self, *forms: Form) -> None:
        self.forms = forms

    def complete(self, given: Mapping[str, Outline], attrs: Mapping[str, Any]) -> dict[str, Outline]:
        """A shape for each input and list attribute. Where `given` is invalid, the shape check will say why."""

        best, most = {}, -1
        for form in sorted(self.forms, key=lambda each: sum(attrs.get(n) != v for n, v in each.attrs.items())):
            found = form.outlines(_sizes(form, given))
            if (fitting := sum(found.get(name) == given[name] for name in given)) > most:
                best, most = found, fitting
            if most == sum(name in self._named for name in given):
                break
        return best

    @cached_property
    def _named(self) -> set[str]:
        return {name for form in self.forms for name in form.shapes}


def _sizes(form: Form, given: Mapping[str, Outline]) -> dict[str, int]:
    sizes: dict[str, int] = {}
    for name, outline in given.items():
        if name in form.shapes and len(form.extents(name)) == len(outline.shape):
            for extent, size in zip(form.extents(name), outline.shape, strict=True):
                if len(extent) == 1 and extent[0].isidentifier():
                    sizes.setdefault(extent[0], size)
    return sizes


# Each row is the two operands, their broadcast shape and the axis.
_MAIN = [
    ("m n", "n", "m n", -1),
    ("m 1", "m n", "m n", -1),
    ("n", "n", "n", -1),
    ("m 1", "1 n", "m n", -1),
    ("a b c", "b", "a b c", 1),
    ("a 1 c", "a b c", "a b c", -1),
    ("n", "", "n", -1),
]
# What models do: add a bias or a residual, scale by row or by channel, and mask attention.
_VARIANTS = [
    *((text, text, text, -1) for text in ranks(2)),
    *(("a b c", other, "a b c", -1) for other in ("c", "a b 1", "")),
    *(("a b c d", other, "a b c d", -1) for other in ("1 b 1 1", "a 1 1 d", "1 1 c d", "1")),
]
_CORNERS = [("m n", "m n", "m n", 1), ("m n", "m 1", "m n", 0), ("1 m n", "m n", "1 m n", -1), ("1 1", "1", "1 1", -1)]


def _patterns(rank: int) -> Iterator[tuple[str, str, str, int]]:
    """Every way for each axis to be full in both operands or 1 in either, with either operand's 1s left out."""
    symbols = "abcdefghi"[:rank]
    for ones in itertools.product((None, 0, 1), repeat=rank):
        pair = [["1" if one == side else s for s, one in zip(symbols, ones, strict=True)] for side in (0, 1)]
        yield " ".join(pair[0]), " ".join(pair[1]), " ".join(symbols), -1
        for side in (0, 1):
            kept = [axis for axis, extent in enumerate(pair[side]) if extent != "1"]
            start, stop = (kept[0], kept[-1] + 1) if kept else (rank, rank)
            if stop - start < rank:
                texts = [" ".join(extents[start:stop] if at == side else extents) for at, extents in enumerate(pair)]
                yield texts[0], texts[1], " ".join(symbols), -1 if stop == rank else start


def _deep(rank: int) -> Iterator[tuple[str, str, str, int]]:
    """High ranks whose neighbouring axes cannot be merged."""
    symbols = "abcdefghi"[:rank]
    odd, even = ([s if axis % 2 == side else "1" for axis, s in enumerate(symbols)] for side in (1, 0))
    full = " ".join(symbols)
    yield " ".join(odd), " ".join(even), full, -1
    yield full, " ".join(odd[1:]), full, -1
    yield " ".join(even[1:-1]), full, full, 1


class Broadcast(Generator):
    """The generator of an elementwise kernel. Name the inputs that have each operand's shape, and the result's.

    `axis` names the attribute that places the operand of lower rank, if the kernel has one.
    """

    def __init__(self, x: Sequence[str], y: Sequence[str], out: Sequence[str] = (), axis: str | None = None) -> None:
        self._groups = [[names] if isinstance(names, str) else list(names) for names in (x, y, out)]
        self._axis = axis
        corners = [*_CORNERS, *(row for rank in range(4) for row in _patterns(rank))]
        rows = {
            Role.MAIN: _MAIN,
            Role.VARIANT: _VARIANTS,
            Role.CORNER: corners + [row for rank in range(4, 10) for row in _deep(rank)],
            Role.RARE: list(_patterns(4)),
        }
        super().__init__(*(form for role in Role for row in rows[role] if (form := self._form(row, role))))

    def _form(self, row: tuple[str, str, str, int], role: Role) -> Form | None:
        *texts, axis = row
        if axis != -1 and self._axis is None:
            if role is not Role.MAIN:
                return None
            texts[1] += " 1"
        shapes = {name: text for names, text in zip(self._groups, texts, strict=True) for name in names}
        return Form(shapes, {self._axis: axis} if self._axis and axis != -1 else {}, role)

    def complete(self, given: Mapping[str, Outline], attrs: Mapping[str, Any]) -> dict[str, Outline]:
        x, y, out = (next((given[name].shape for name in names if name in given), None) for names in self._groups)
        axis = attrs[self._axis] if self._axis else -1
        if x is None:
            x = out if out is not None else SMALL_EXTENTS[: min(max(axis, 1), 8) + 1]
            if out is None and y is not None:
                x = SMALL_EXTENTS[: min(axis, 9) if axis >= 0 else len(y) < 2] + y
        if y is None:
            y = out if out not in (None, x) else x[-1:] if axis == -1 else x[axis : axis + 1]
        assert y is not None
        if out is None:
            out = x
            with suppress(InvalidArgument):
                out = align(x, y, axis)[2]
        return {name: Outline(shape) for names, shape in zip(self._groups, (x, y, out), strict=True) for name in names}


_SPARSE = {
    Layout.COO: {"m n": Role.MAIN, "m n | d": Role.MAIN, "n": Role.VARIANT, "a b c d": Role.VARIANT},
    Layout.CSR: {"m n": Role.MAIN, "b m n": Role.MAIN, "1 m n": Role.VARIANT},
}


def sparse_forms(layout: Layout, *names: str, dense: str = "") -> list[Form]:
    """These sparse tensors in one shape, which the tensor `dense` has too."""
    return [
        Form(dict.fromkeys(names or [FIRST], text) | ({dense: text.replace("| ", "")} if dense else {}), role=role)
        for text, role in _SPARSE[layout].items()
    ]
