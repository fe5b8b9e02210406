"""The generated part of the suite: every way in which kernels are known to go wrong, from a signature's forms alone.

Other probes need no case of their own. `trial` runs each case with both poisons, both kinds of values, repeated calls
and strided views, and `subject` checks guard bands, inputs and aliasing on every call.

A probe of index logic runs in one dtype, the first that the backend has of those selected. Each class of fault also has
probes that run in every dtype.
"""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from math import prod
from typing import Any

from ...backends.dtypes import FLOATING
from ...backends.prototype import DtypeRule, Kind
from ...backends.tensors import Layout
from ..files.case import Case, Draw, Generated, Listed, Pattern, Source
from ..spec.forms import Form, Role, slot
from ..spec.signature import Signature
from .draws import NONLINEAR
from .modes import pairs, singles

# Every dtype meets the first row, and every main form the second. The first forms meet the rest.
_DTYPE_TAILS = (17, 64, 1056)
_TAILS = (1, 129, 1056, 4097)
_MORE_TAILS = (2, 7, 8, 9, 15, 16, 17, 31, 32, 33, 63, 64, 65, 127, 128, 255, 256, 257, 511, 512, 513, 1023, 1024, 1025)
_MORE_TAILS += (2047, 2048, 2049, 4096, 8193)
_TILES = ((33, 35, 9, 2), (259, 67, 2, 2), (8, 8, 8, 8), (64, 128, 2, 2), (2, 67, 259, 2), (2, 2, 67, 130))
# Past 2^20 elements, by which most kernels have switched to threads or to several blocks.
_MILLION = (1031, 1027)
# Past 2^16, where a 16-bit counter wraps, and past where a float16 sum of ones stops growing.
_LONG, _STALLED = 66_001, 2304
_SCALARS = (0.0, 1.0, -1.0, 0.3)
# Close enough to 0 and to 1 for a shortcut that compares with a tolerance.
_NEAR_SCALARS = (1e-9, 1.00001)
_USUAL_SCALARS = (-1.5, 0.5, 2.5)
_RACE_CALLS = 12
_VAST_BITS = (31, 32, 53, 63)
_MOST_ENTRIES = 5000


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
        maker.modes,
        maker.ranges,
        maker.indices,
    ):
        for case in group():
            if case.dtypes != () and (case.name not in found or not case.one_dtype):
                found[case.name] = case
    return list(found.values())


def instance(
    signature: Signature, form: Form, sizes: Mapping[str, int], label: str, one_dtype: bool = False, **source: Any
) -> Case:
    """A form at these sizes, with the usual scalars and with `source` set on each input that takes it."""
    outlines = form.outlines(sizes)
    inputs: dict[str, Source] = {}
    for each in signature.inputs:
        kind = {
            key: source[key] for key in ("draw", *["index_dtype"] * (each.dtype == DtypeRule.INDEX)) if key in source
        }
        items = [Generated(outline.shape, **kind) for name, outline in outlines.items() if slot(name)[0] == each.name]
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
    lists = {name: outlines[name].shape for name in signature.attrs if name in outlines}
    scalars = dict(zip(sorted(scalar_names(signature)), itertools.cycle(_USUAL_SCALARS)))
    shapes = dict.fromkeys("x".join(map(str, outline.shape)) or "0d" for outline in outlines.values())
    name = ",".join([f"{label}-{'+'.join(list(shapes)[:2])}", *_worded(form.attrs)])
    name += "".join(f",dense={dims}" for dims in {outline.dense_dims for outline in outlines.values()} if dims)
    return Case(signature.name, name, inputs, {**scalars, **form.attrs, **lists}, generated=True, one_dtype=one_dtype)


def _worded(attrs: Mapping[str, Any]) -> list[str]:
    return [f"{key}={'x'.join(map(str, v)) if isinstance(v, tuple) else v}" for key, v in attrs.items()]


def with_attrs(case: Case, attrs: Mapping[str, Any]) -> Case:
    return replace(case, name=",".join([case.name, *_worded(attrs)]), attrs={**case.attrs, **attrs})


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


class _Probes:
    def __init__(self, signature: Signature) -> None:
        self._signature = signature
        self._main = [form for form in signature.forms if form.role is Role.MAIN]
        self._variants = [form for form in signature.forms if form.role is Role.VARIANT]
        self._sparse = [each.name for each in signature.inputs if each.layout is not Layout.DENSE]
        plain = (each.name for each in signature.inputs if each.dtype in set(DtypeRule) - {DtypeRule.INDEX})
        self._numeric = list(plain)
        self._floating = tuple(dtype for dtype in signature.dtypes if dtype in FLOATING)
        # A kernel with no dense input is taken to move its values, so its dtypes differ only in their size.
        self._computes = len(self._sparse) < len(signature.inputs) or not signature.polynomial
        self._leading = self._main[: 2 if self._computes else 1]

    def _case(self, form: Form, sizes: Mapping[str, int], label: str, each: bool = False, **source: Any) -> Case:
        return instance(self._signature, form, sizes, label, not each, **source)

    def _sized(self, form: Form, extents: Sequence[int]) -> dict[str, int]:
        return dict(zip(form.symbols, itertools.chain(extents, itertools.repeat(2)), strict=False))

    def _medium(self, form: Form) -> dict[str, int]:
        return self._sized(form, (19, 37) if len(form.symbols) < 3 else (7, 11, 5, 3))

    def _roomy(self, form: Form) -> dict[str, int]:
        """Outputs too large for the allocator's caches of small blocks, where a right value may be left by luck."""
        return self._sized(form, (101, 97) if len(form.symbols) < 3 else (41, 37, 19))

    def shapes(self) -> Iterator[Case]:
        """Each form with distinct extents, and with equal ones, which hide a wrong axis from any shape check."""
        for form in self._main + self._variants:
            yield self._case(form, {}, "shape", each=form.role is Role.MAIN or not form.symbols)
            if form.role is Role.MAIN or (len(form.symbols) in (2, 3) and form.attrs):
                yield self._case(form, dict.fromkeys(form.symbols, 4), "equal")
        for form in self._main:
            yield self._case(form, dict.fromkeys(form.symbols, 1), "ones")
            yield self._case(form, dict.fromkeys(form.symbols, 64 if len(form.symbols) < 3 else 17), "equal")
            if self._sparse:
                yield self._case(form, dict.fromkeys(form.symbols, 4), "equal-int32", index_dtype="int32")

    def empty(self) -> Iterator[Case]:
        for at, form in enumerate(self._main):
            for symbol in form.symbols:
                yield self._case(form, {symbol: 0}, "empty", each=at == 0 and self._computes)
                for other in form.symbols if form in self._leading else ():
                    yield self._case(form, {other: 1056, symbol: 0}, "empty")
            yield self._case(form, dict.fromkeys(form.symbols, 0), "empty")
            for sizes in ({}, self._medium(form), self._roomy(form)) if self._sparse else ():
                yield self._case(form, sizes, "nnz-0", each=at == 0 and not sizes, nnz=0)

    def _partial(self, case: Case) -> Iterator[Case]:
        """Every proper subset of the outputs, and every combination of absent inputs."""
        optional = [each.name for each in self._signature.outputs if each.optional]
        for wanted in list(subsets(optional))[:-1]:
            yield replace(case, name=f"{case.name},only={'+'.join(wanted)}", outputs=wanted)
        for absent in subsets(
            [each.name for each in self._signature.inputs if each.optional and case.inputs[each.name]]
        ):
            inputs = {**case.inputs, **dict.fromkeys(absent)}
            yield replace(case, name=f"{case.name},no={'+'.join(absent)}", inputs=inputs)

    def optional(self) -> Iterator[Case]:
        for at, form in enumerate(self._main):
            cases = [
                self._case(form, {}, "shape", each=at == 0),
                self._case(form, self._sized(form, _TILES[0]), "tile"),
            ]
            cases += [self._case(form, {}, "nnz-0", nnz=0)] * bool(self._sparse)
            for symbol in form.symbols if form in self._leading else ():
                cases += [self._case(form, {symbol: 0}, "empty"), self._case(form, {symbol: 1056}, "tail")]
            yield from itertools.chain.from_iterable(map(self._partial, cases))
        for at, form in enumerate(self._variants):
            cases = list(self._partial(self._case(form, {}, "shape")))
            yield from cases[:2] if len(form.symbols) > 6 else cases[at % 4 :: 4]

    def _one_input(self, case: Case, kind: Draw) -> Iterator[Case]:
        read = self._signature.read_by(self._signature.output_names)
        for name in (name for name in self._numeric if case.inputs[name]):
            if name in read or kind is Draw.SPECIAL:
                inputs = {**case.inputs, name: redrawn(case.inputs[name], draw=kind)}
                yield replace(case, name=f"{case.name},in={name}", inputs=inputs, dtypes=self._floating)

    def _one_zero(self, case: Case) -> Iterator[Case]:
        """A kernel that skips zeros leaves its output unwritten, or hides the NaN that 0 times infinity is."""
        read = self._signature.read_by(self._signature.output_names)
        for name in (name for name in self._numeric if case.inputs[name]):
            if name in read - self._signature.constrained:
                inputs = {**case.inputs, name: redrawn(case.inputs[name], draw=Draw.RANDOM, fill=0)}
                yield replace(case, name=f"{case.name},zero={name}", inputs=inputs)

    def values(self) -> Iterator[Case]:
        for at, form in enumerate(self._main):
            medium = self._medium(form)
            yield self._case(form, {}, "special", draw=Draw.SPECIAL)
            yield self._case(form, medium, "special", each=form in self._leading, draw=Draw.SPECIAL)
            if form in self._leading:
                yield replace(self._case(form, medium, "wide", each=True, draw=Draw.WIDE), dtypes=self._floating)
                yield replace(self._case(form, {}, "subnormal", each=True, draw=Draw.TINY), dtypes=self._floating)
                yield from self._one_input(self._case(form, medium, "special"), Draw.SPECIAL)
                yield from self._one_input(self._case(form, medium, "infinite", each=at == 0), Draw.INFINITE)
                yield from self._one_input(self._case(form, {}, "subnormal", each=at == 0), Draw.TINY)
                yield from self._one_zero(self._case(form, medium, "special", each=at == 0, draw=Draw.SPECIAL))
            yield from self._scalars(form)

    def _scalars(self, form: Form) -> Iterator[Case]:
        names = sorted(scalar_names(self._signature))
        cases = [self._case(form, {}, "scalars", each=form is self._main[0])]
        cases.append(self._case(form, {}, "special", each=form is self._main[0], draw=Draw.SPECIAL))
        cases += self._one_input(self._case(form, self._medium(form), "special"), Draw.SPECIAL)
        if self._sparse:
            cases.append(self._case(form, {}, "nnz-0-special", draw=Draw.SPECIAL, nnz=0))
        trials = [(cases[0], _SCALARS), *((case, (0.0,)) for case in cases[1:])]
        trials.append((self._case(form, self._medium(form), "scalars"), _NEAR_SCALARS))
        if self._sparse:
            trials.append((self._case(form, self._roomy(form), "thin", nnz=5), (0.0, 1.0)))
        for case, values in trials if names else ():
            choices = [{name: value} for name in names for value in values] + [dict.fromkeys(names, v) for v in values]
            for chosen in choices:
                name = ",".join([case.name, *(f"{key}={value:g}" for key, value in chosen.items())])
                yield replace(case, name=name, attrs={**case.attrs, **chosen})

    def _allows(self, pattern: Pattern) -> bool:
        disorders = (Pattern.SHUFFLED, Pattern.REPEATED, Pattern.REPEATED_SORTED)
        return not (self._signature.coalesced and pattern in disorders)

    def _ample(self, form: Form) -> dict[str, int]:
        """Enough elements to meet every edge."""
        return self._medium(form) if form.symbols[1:] else self._sized(form, [1031])

    def modes(self) -> Iterator[Case]:
        """Each value of each attribute in every dtype and at a few sizes, and then the values in pairs."""
        for form in self._main:
            leading, last = form in self._leading, form.symbols[-1:]
            for attrs in singles(self._signature, form.attrs):
                yield with_attrs(self._case(form, self._ample(form), "mode", each=leading), attrs)
                for extent in (0, 1, 17, 1056) if leading else ():
                    yield with_attrs(self._case(form, dict.fromkeys(last, extent), "mode"), attrs)
            for attrs in pairs(self._signature, form.attrs):
                yield with_attrs(self._case(form, self._ample(form), "mode"), attrs)

    def ranges(self) -> Iterator[Case]:
        """An unstable or approximate formula shows on some draws only. Each goes to the first input, then to all."""
        read = [name for name in self._numeric if name in self._signature.read_by(self._signature.output_names)]
        for form in self._main if read and not self._signature.polynomial else ():
            modes = [{}, *singles(self._signature, form.attrs)] if form in self._leading else [{}]
            for attrs, kind in itertools.product(modes, NONLINEAR[:-1]):
                case = with_attrs(self._case(form, self._ample(form), kind, each=form is self._main[0]), attrs)
                for names in [read[:1], *[read] * (len(read) > 1 and not attrs)]:
                    inputs = {**case.inputs, **{name: redrawn(case.inputs[name], draw=kind) for name in names}}
                    yield replace(case, name=case.name + ",in=all" * (len(names) > 1), inputs=inputs)
            for symbol in form.symbols if form.symbols[1:] and not self._sparse else ():
                sizes = dict.fromkeys(
                    form.symbols, 36 if len(form.symbols) == 2 else 6 if len(form.symbols) == 3 else 3
                )
                yield self._case(form, sizes | {symbol: 4101}, Draw.DOMINANT, draw=Draw.DOMINANT)

    def indices(self) -> Iterator[Case]:
        """Indices of each dtype, and ones that repeat, down to one alone."""
        names = [each.name for each in self._signature.inputs if each.dtype == DtypeRule.INDEX]
        for form in self._main if names else ():
            for attrs in [{}, *singles(self._signature, form.attrs)]:
                case = with_attrs(self._case(form, self._ample(form), "int32", True, index_dtype="int32"), attrs)
                yield case
                for label, changes in (("repeated", {"draw": Draw.TIES}), ("all-equal", {"fill": 0})):
                    inputs = {**case.inputs, **{name: redrawn(case.inputs[name], **changes) for name in names}}
                    yield replace(case, name=f"{label}-{case.name}", inputs=inputs)

    def sparse(self) -> Iterator[Case]:
        long = (Pattern.LONG_ROW, Pattern.LONG_COLUMN)
        for at, form in enumerate(self._main if self._sparse else ()):
            for pattern in (each for each in Pattern if each not in long and self._allows(each)):
                each = at == 0 and pattern in (Pattern.REPEATED, Pattern.ZEROS)
                yield self._case(form, {}, pattern, each=each and pattern is Pattern.ZEROS, pattern=pattern)
                source = {"pattern": pattern, "index_dtype": "int32"}
                yield self._case(
                    form, self._medium(form), f"{pattern}-int32", each and pattern is Pattern.REPEATED, **source
                )
            yield self._case(form, {}, "full", nnz=2**62)
            yield self._case(form, {}, "nnz-1", nnz=1)
            yield self._case(form, {}, "nnz-0-int32", nnz=0, index_dtype="int32")
            yield self._case(form, self._medium(form), "thin", nnz=5)
            yield self._case(form, self._roomy(form), "thin", nnz=5)
            # A column that is mistaken for a row stays in bounds unless the matrix is wide.
            for pattern in (Pattern.EMPTY_FIRST, Pattern.EMPTY_LAST):
                yield self._case(form, {form.symbols[-1]: 4097}, f"{pattern}-thin", pattern=pattern, nnz=3)
            for symbol in form.symbols:
                for pattern in filter(self._allows, (*long, Pattern.REPEATED) if form in self._leading else long[:1]):
                    yield self._case(form, {symbol: 2100}, pattern, pattern=pattern, nnz=2500)
            # Room for the most entries, also in addmm's x.
            ample = self._sized(form, (101, 97) if len(form.symbols) < 3 else (101, 97, 3))
            for nnz in (17, 4097):
                yield self._case(form, ample, f"entries-{nnz}-int32", nnz=nnz, index_dtype="int32")
            for nnz in (*_TAILS, *_MORE_TAILS) if at == 0 else _TAILS[1:3]:
                yield self._case(form, ample, f"entries-{nnz}", each=at == 0 and nnz in (17, 1056), nnz=nnz)

    def tails(self) -> Iterator[Case]:
        for at, form in enumerate(self._main):
            short = dict.fromkeys(form.symbols, 2) | dict.fromkeys(form.symbols[:1], 3)
            for symbol in form.symbols:
                # Where values are only moved, loops run over entries and rows, never over the other extents.
                looped = self._computes or symbol == form.symbols[0]
                more = (at == 0 and looped) or (form in self._leading and not self._sparse)
                for extent in (*_TAILS, *_MORE_TAILS) if more else _TAILS:
                    each = self._computes and form in self._leading and extent in _DTYPE_TAILS
                    yield self._case(
                        form, {symbol: extent} if extent < 2000 else short | {symbol: extent}, "tail", each
                    )
            if self._computes and len(form.symbols) == 1:
                yield self._case(form, {form.symbols[0]: 1059}, "tail", each=True)
            if at == 0 and not self._sparse and len(form.symbols) in (1, 2):
                yield self._case(form, self._sized(form, _MILLION if form.symbols[1:] else [prod(_MILLION)]), "million")
            for extents in _TILES if form in self._leading else _TILES[:2]:
                yield self._case(form, self._sized(form, extents), "tile", each=at == 0 and extents == _TILES[0])

    def sums(self) -> Iterator[Case]:
        for form in self._main:
            for symbol in form.symbols:
                short = dict.fromkeys(form.symbols, 2)
                if self._computes:
                    yield self._case(form, short | {symbol: _STALLED}, "positive", True, draw=Draw.POSITIVE, nnz=2**62)
                if form in self._leading or (self._computes and len(form.symbols) == 1):
                    yield self._case(form, short | {symbol: _LONG}, "long", nnz=_LONG)
            if form in self._leading:
                racing = self._case(
                    form, self._sized(form, (523, 67) if len(form.symbols) < 3 else (67, 29, 17)), "race"
                )
                yield replace(racing, repeat=_RACE_CALLS)

    def vast(self) -> Iterator[Case]:
        """Sparse shapes whose cells overflow 32 bits, a float64's 53, and nearly 63, with entries in the last ones."""
        for form in self._main if self._sparse else ():
            for bits, sizes in self._vast_sizes(form):
                fits = max(extent for outline in form.outlines(sizes).values() for extent in outline.shape) < 2**31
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
        # One extent alone is past what a float64 holds.
        for symbol in free if len(free) > 1 else ():
            sizes = dict.fromkeys(free, 3)
            yield 63, sizes | {symbol: (2**63 - 1) // rest // 3 ** (len(free) - 1)}
