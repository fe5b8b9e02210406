"""The generated part of the suite: every way in which kernels are known to go wrong, from a signature's forms alone.

Other probes need no case of their own. `trial` runs each case with both poisons, both kinds of values, repeated calls
and strided views, and `subject` checks guard bands, inputs and aliasing on every call.
"""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from math import prod
from typing import Any

from ..backends.dtypes import FLOATING, HALF, REAL
from ..backends.tensors import Layout
from .case import Case, Draw, Generated, Pattern
from .forms import Form, Role
from .spec import Signature

# Every main form meets the first row, in every dtype. Real dtypes meet the rest in the first forms.
_TAILS = (1, 17, 64, 129, 1056, 4097)
_MORE_TAILS = (2, 7, 8, 9, 15, 16, 31, 32, 33, 63, 65, 127, 128, 255, 256, 257, 511, 512, 513, 1023, 1024, 1025)
_MORE_TAILS += (2047, 2048, 2049, 4095, 4096, 8193)
_TILES = ((8, 8, 8, 8), (33, 67, 35, 2), (128, 64, 3, 2), (259, 131, 3, 2), (3, 131, 259, 2), (2, 3, 130, 257))
# Past 2^16, where a 16-bit counter wraps, and far past where a half-precision sum stops growing.
_LONG, _STALLED = 70_001, 4352
_SCALARS = (0.0, 1.0, -1.0, 0.3)
_USUAL_SCALARS = (-1.5, 0.5, 2.5)
_RACE_CALLS = 12
_VAST_BITS = (31, 32, 53, 63)
_MOST_ENTRIES = 12_000


def probes(signature: Signature) -> list[Case]:
    """Names are stable, since users' known-failure files refer to them."""
    maker = _Probes(signature)
    found: dict[str, Case] = {}
    for group in (
        maker.shapes,
        maker.empty,
        maker.optional,
        maker.values,
        maker.sparse,
        maker.tails,
        maker.sums,
        maker.vast,
    ):
        for case in group():
            if case.dtypes != ():
                found.setdefault(case.name, case)
    return list(found.values())


def instance(signature: Signature, form: Form, sizes: Mapping[str, int], label: str, **source: Any) -> Case:
    """A form at these sizes, with the usual scalars and with `source` set on each input that takes it."""
    outlines = form.outlines(sizes)
    inputs = {}
    for each in signature.inputs:
        shape, dense_dims = outlines[each.name]
        if each.layout is Layout.DENSE:
            inputs[each.name] = Generated(shape, source.get("draw", Draw.RANDOM))
        else:
            cells = prod(shape[: len(shape) - dense_dims])
            nnz = source.get("nnz", min((cells * 2 + 4) // 5, _MOST_ENTRIES))
            inputs[each.name] = Generated(shape, dense_dims=dense_dims, **{**source, "nnz": min(nnz, cells)})
    lists = {name: outlines[name].shape for name in signature.attrs if name in outlines}
    scalars = dict(zip(sorted(scalar_names(signature)), itertools.cycle(_USUAL_SCALARS)))
    shapes = dict.fromkeys("x".join(map(str, outline.shape)) or "0d" for outline in outlines.values())
    name = ",".join([f"{label}-{'+'.join(list(shapes)[:2])}", *(f"{key}={v}" for key, v in form.attrs.items())])
    name += "".join(f",dense={dims}" for dims in {outline.dense_dims for outline in outlines.values()} if dims)
    if len(set(outlines.values())) > 1 and len({o for o in list(outlines.values())[:2]}) == 1:
        name += ",same"
    return Case(signature.name, name, inputs, {**scalars, **form.attrs, **lists}, generated=True)


def scalar_names(signature: Signature) -> list[str]:
    return [name for name, default in signature.attrs.items() if isinstance(default, float)]


def subsets(names: Sequence[str]) -> Iterator[tuple[str, ...]]:
    for size in range(1, len(names) + 1):
        yield from itertools.combinations(names, size)


class _Probes:
    def __init__(self, signature: Signature) -> None:
        self._signature = signature
        self._main = [form for form in signature.forms if form.role is Role.MAIN]
        self._variants = [form for form in signature.forms if form.role is Role.VARIANT]
        self._sparse = [each.name for each in signature.inputs if each.layout is not Layout.DENSE]
        self._floating = tuple(dtype for dtype in signature.dtypes if dtype in FLOATING)
        self._real = tuple(dtype for dtype in signature.dtypes if dtype in REAL + HALF) or signature.dtypes

    def _case(self, form: Form, sizes: Mapping[str, int], label: str, **source: Any) -> Case:
        return instance(self._signature, form, sizes, label, **source)

    def _sized(self, form: Form, extents: Sequence[int]) -> dict[str, int]:
        return dict(zip(form.symbols, itertools.chain(extents, itertools.repeat(2)), strict=False))

    def _medium(self, form: Form) -> dict[str, int]:
        return self._sized(form, (19, 37, 5, 3) if len(form.symbols) < 3 else (7, 11, 5, 3))

    def shapes(self) -> Iterator[Case]:
        """Each form with distinct extents, and with equal ones, which hide a wrong axis from any shape check."""
        for form in self._main + self._variants:
            yield self._case(form, {}, "shape")
            if form.role is Role.MAIN or (len(form.symbols) in (2, 3) and form.attrs):
                yield self._case(form, dict.fromkeys(form.symbols, 4), "equal")
        for form in self._main:
            yield self._case(form, dict.fromkeys(form.symbols, 1), "ones")

    def empty(self) -> Iterator[Case]:
        for form in self._main:
            for zeros in (*([symbol] for symbol in form.symbols), form.symbols):
                yield self._case(form, dict.fromkeys(zeros, 0), "empty")
            for sizes in ({}, self._medium(form)) if self._sparse else ():
                yield self._case(form, sizes, "nnz-0", nnz=0)

    def _partial(self, case: Case) -> Iterator[Case]:
        """Every proper subset of the outputs, and every combination of absent inputs."""
        for wanted in list(subsets(self._signature.output_names))[:-1]:
            yield replace(case, name=f"{case.name},only={'+'.join(wanted)}", outputs=wanted)
        for absent in subsets([each.name for each in self._signature.inputs if each.optional]):
            inputs = {**case.inputs, **dict.fromkeys(absent)}
            yield replace(case, name=f"{case.name},no={'+'.join(absent)}", inputs=inputs)

    def optional(self) -> Iterator[Case]:
        for form in self._main:
            yield from self._partial(self._case(form, {}, "shape"))
            others = [
                self._case(form, {symbol: size}, label)
                for symbol in form.symbols
                for label, size in (("empty", 0), ("tail", 1056))
            ]
            others += [self._case(form, {}, "nnz-0", nnz=0)] * bool(self._sparse)
            others += [self._case(form, self._sized(form, _TILES[3]), "tile")]
            for case in others:
                yield from (replace(each, dtypes=self._real) for each in self._partial(case))
        for at, form in enumerate(self._variants):
            cases = list(self._partial(self._case(form, {}, "shape")))
            deep = len(form.symbols) > 3
            yield from (replace(case, dtypes=self._real) for case in (cases if deep else cases[at % 2 :: 2]))

    def _one_input(self, case: Case, kind: Draw) -> Iterator[Case]:
        for name, source in case.inputs.items():
            assert isinstance(source, Generated)
            inputs = {**case.inputs, name: replace(source, draw=kind)}
            yield replace(case, name=f"{case.name},in={name}", inputs=inputs, dtypes=self._floating)

    def values(self) -> Iterator[Case]:
        for at, form in enumerate(self._main):
            for sizes in ({}, self._medium(form)):
                yield self._case(form, sizes, "special", draw=Draw.SPECIAL)
            yield replace(self._case(form, self._medium(form), "wide", draw=Draw.WIDE), dtypes=self._floating)
            if at < 3:
                yield from self._one_input(self._case(form, self._medium(form), "special"), Draw.SPECIAL)
                yield from self._one_input(self._case(form, self._medium(form), "subnormal"), Draw.TINY)
                yield replace(self._case(form, {}, "subnormal", draw=Draw.TINY), dtypes=self._floating)
            yield from self._scalars(form)

    def _scalars(self, form: Form) -> Iterator[Case]:
        names = sorted(scalar_names(self._signature))
        cases = [self._case(form, {}, "scalars"), self._case(form, {}, "special", draw=Draw.SPECIAL)]
        cases += self._one_input(self._case(form, self._medium(form), "special"), Draw.SPECIAL)
        if self._sparse:
            cases.append(self._case(form, {}, "nnz-0-special", draw=Draw.SPECIAL, nnz=0))
        for case in cases if names else ():
            values = _SCALARS if case is cases[0] else _SCALARS[:1]
            choices = [{name: value} for name in names for value in values] + [dict.fromkeys(names, v) for v in values]
            for chosen in choices:
                name = ",".join([case.name, *(f"{key}={value:g}" for key, value in chosen.items())])
                yield replace(case, name=name, attrs={**case.attrs, **chosen})

    def sparse(self) -> Iterator[Case]:
        for form in self._main if self._sparse else ():
            for pattern in (each for each in Pattern if each not in (Pattern.LONG_ROW, Pattern.LONG_COLUMN)):
                yield self._case(form, {}, pattern, pattern=pattern)
                wide = self._case(form, self._medium(form), f"{pattern}-int32", pattern=pattern, index_dtype="int32")
                yield wide if pattern in (Pattern.UNIFORM, Pattern.REPEATED) else replace(wide, dtypes=self._real)
            for label, nnz in (("full", 2**62), ("nnz-1", 1)):
                yield self._case(form, {}, label, nnz=nnz)
            yield self._case(form, {}, "nnz-0-int32", nnz=0, index_dtype="int32")
            yield replace(self._case(form, self._medium(form), "thin", nnz=5), dtypes=self._real)
            for symbol in form.symbols:
                for pattern in (Pattern.LONG_ROW, Pattern.LONG_COLUMN, Pattern.REPEATED):
                    yield replace(
                        self._case(form, {symbol: 2500}, pattern, pattern=pattern, nnz=2800), dtypes=self._real
                    )
            for nnz in (*_TAILS, *_MORE_TAILS) if form is self._main[0] else _TAILS[2:]:
                case = self._case(
                    form,
                    self._sized(form, (101, 97, 7) if len(form.symbols) < 3 else (101, 7, 97)),
                    f"entries-{nnz}",
                    nnz=nnz,
                )
                yield case if nnz in _TAILS else replace(case, dtypes=self._real)

    def tails(self) -> Iterator[Case]:
        for at, form in enumerate(self._main):
            for symbol in form.symbols:
                for extent in _TAILS:
                    case = self._case(form, {symbol: extent}, "tail")
                    yield case if at < 3 or extent in _TAILS[3:5] else replace(case, dtypes=self._real)
                for extent in _MORE_TAILS if at < (1 if self._sparse else 3) else ():
                    yield replace(self._case(form, {symbol: extent}, "tail"), dtypes=self._real)
            for extents in _TILES:
                case = self._case(form, self._sized(form, extents), "tile")
                yield case if extents == _TILES[1] else replace(case, dtypes=self._real)

    def sums(self) -> Iterator[Case]:
        for form in self._main:
            for symbol in form.symbols:
                short = dict.fromkeys(form.symbols, 2)
                yield self._case(form, short | {symbol: _STALLED}, "positive", draw=Draw.POSITIVE, nnz=2**62)
                yield replace(self._case(form, short | {symbol: _LONG}, "long", nnz=_LONG), dtypes=self._real)
            racing = self._case(form, self._sized(form, (523, 67) if len(form.symbols) < 3 else (67, 29, 17)), "race")
            yield replace(racing, repeat=_RACE_CALLS, dtypes=self._real)

    def vast(self) -> Iterator[Case]:
        """Sparse shapes whose cells overflow 32 bits, a float64's 53, and nearly 63, with entries in the last ones."""
        for form in self._main if self._sparse else ():
            for bits, sizes in self._vast_sizes(form):
                extents = [extent for outline in form.outlines(sizes).values() for extent in outline.shape]
                fits = max(extents) < 2**31 and max(prod(o.shape) for o in form.outlines(sizes).values()) > 0
                for index_dtype in ("int32", "int64") if fits else ("int64",):
                    source = {"pattern": Pattern.CORNERS, "nnz": 40, "index_dtype": index_dtype}
                    yield self._case(form, sizes, f"vast-{bits}-{index_dtype}", **source)

    def _vast_sizes(self, form: Form) -> Iterator[tuple[int, dict[str, int]]]:
        """A symbol may be huge unless memory follows it: in a dense tensor, in dense dims, or in CSR's rows."""
        layouts = {each.name: each.layout for each in self._signature.inputs}
        paid: set[str] = set()
        for name in form.shapes:
            extents, layout = form.extents(name), layouts.get(name, layouts[self._sparse[0]])
            kept = {Layout.DENSE: extents, Layout.CSR: extents[:-1]}.get(
                layout, extents[len(extents) - form.dense_dims(name) :]
            )
            paid |= {factor for extent in kept for factor in extent}
        first = form.extents(self._sparse[0])
        free = [factor for extent in first for factor in extent if factor.isidentifier() and factor not in paid]
        if not free:
            square = {
                extent[0]: size for extent, size in zip(first[-2:], (65_539, 65_537), strict=False) if len(extent) == 1
            }
            sizes = dict.fromkeys(form.symbols, 1) | square
            if all(
                prod(o.shape) < 2**20 for name, o in form.outlines(sizes).items() if layouts.get(name) is Layout.DENSE
            ):
                yield 32, sizes
            return
        rest = prod(form.outlines(dict.fromkeys(free, 1))[self._sparse[0]].shape)
        for bits in _VAST_BITS:
            cells = min(2**bits * 5 // 4, 2**63 - 1) // rest
            sizes = {symbol: int(cells ** (1 / len(free))) - 2 * at - 1 for at, symbol in enumerate(free[1:])}
            yield bits, sizes | {free[0]: cells // prod(sizes.values())}
