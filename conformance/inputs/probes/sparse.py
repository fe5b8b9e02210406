"""Probes of sparse tensors: where their entries lie, how many there are, and vast shapes."""

import itertools
from collections.abc import Iterator
from dataclasses import replace
from math import prod

from ....backends.tensors import Layout
from ...files.case import Case, Order, Pattern
from ...spec.forms import Form
from .maker import Maker, once
from .sizes import MORE_TAILS, TAILS

_REGULAR = (Pattern.DIAGONAL, Pattern.BANDED, Pattern.EQUAL_ROWS)
_VAST_BITS = (31, 32, 53, 63)


def sparse(maker: Maker) -> Iterator[Case]:
    long = (Pattern.LONG_ROW, Pattern.LONG_COLUMN)
    for at, form in enumerate(maker.main if maker.sparse else ()):
        for pattern in (each for each in Pattern if each not in (*long, *_REGULAR) and maker.allows(each)):
            each = at == 0 and pattern in (Pattern.REPEATED, Pattern.ZEROS)
            yield maker.case(form, {}, pattern, each=each and pattern is Pattern.ZEROS, pattern=pattern)
            source = {"pattern": pattern, "index_dtype": "int32"}
            yield maker.case(
                form, maker.medium(form), f"{pattern}-int32", each and pattern is Pattern.REPEATED, **source
            )
        yield maker.case(form, {}, "full", nnz=2**62)
        yield maker.case(form, {}, "nnz-1", nnz=1)
        yield maker.case(form, {}, "nnz-0-int32", nnz=0, index_dtype="int32")
        yield maker.case(form, maker.medium(form), "thin", nnz=5)
        yield maker.case(form, maker.roomy(form), "thin", nnz=5)
        # A column that is mistaken for a row stays in bounds unless the matrix is wide.
        for pattern in (Pattern.EMPTY_FIRST, Pattern.EMPTY_LAST):
            yield maker.case(form, {form.symbols[-1]: 4097}, f"{pattern}-thin", pattern=pattern, nnz=3)
        for symbol in form.symbols:
            for pattern in filter(maker.allows, (*long, Pattern.REPEATED) if form in maker.leading else long[:1]):
                yield maker.case(form, {symbol: 2100}, pattern, pattern=pattern, nnz=2500)
        # Room for the most entries, also in addmm's x.
        ample = maker.sized(form, (101, 97) if len(form.symbols) < 3 else (101, 97, 3))
        for nnz in (17, 4097):
            yield maker.case(form, ample, f"entries-{nnz}-int32", nnz=nnz, index_dtype="int32")
        for nnz in TAILS[1:3] if at else (*TAILS, *MORE_TAILS) if maker.core else (17, *TAILS[2:]):
            case = maker.case(form, ample, f"entries-{nnz}", each=at == 0 and nnz in (17, 1056), nnz=nnz)
            yield case if nnz in (17, *TAILS) else once(form, case)


def regular(maker: Maker) -> Iterator[Case]:
    """Patterns for which a kernel may have a fast path, in and out of order, and ones that only look like them."""
    if not maker.sparse:
        return
    coo = any(each.layout is Layout.COO for each in maker.signature.inputs)
    orders = [Order.KEPT] if maker.signature.coalesced else list(Order)[: 2 + coo]
    for form in maker.main:
        square = dict.fromkeys(form.symbols, 16 if len(form.symbols) < 4 else 9)
        for sizes, order in itertools.product((square, maker.medium(form)), orders):
            outline = form.outlines(sizes)[maker.sparse[0]]
            rows = prod(outline.shape[: len(outline.shape) - outline.dense_dims - 1])
            sources = {"full": {"nnz": 2**62}, "one-a-row": {"pattern": Pattern.EQUAL_ROWS, "nnz": rows}}
            for label, source in (sources | {pattern: {"pattern": pattern} for pattern in _REGULAR}).items():
                label = label if order is Order.KEPT else f"{order}-{label}"
                case = maker.case(form, sizes, label, False, order=order, **source)
                yield once(form, case)
        if maker.allows(Pattern.REPEATED):
            source = {"pattern": Pattern.REPEATED, "nnz": 2**62, "index_dtype": "int32"}
            yield maker.case(form, square, "repeated-int32-full", **source)


def vast(maker: Maker) -> Iterator[Case]:
    """Sparse shapes whose cells overflow 32 bits, a float64's 53, and nearly 63, with entries in the last ones."""
    for form in maker.main if maker.sparse else ():
        for bits, sizes in _vast_sizes(maker, form):
            fits = max(extent for outline in form.outlines(sizes).values() for extent in outline.shape) < 2**31
            for index_dtype in ("int32", "int64") if fits else ("int64",):
                source = {"pattern": Pattern.CORNERS, "nnz": 40, "index_dtype": index_dtype}
                yield maker.case(form, sizes, f"vast-{bits}-{index_dtype}", **source)


def _vast_sizes(maker: Maker, form: Form) -> Iterator[tuple[int, dict[str, int]]]:
    """A symbol may be huge unless memory follows it: in a dense tensor, in dense dims, or in CSR's rows."""
    layouts = {each.name: each.layout for each in (*maker.signature.inputs, *maker.signature.outputs)}
    paid: set[str] = set()
    form = replace(form, shapes={**form.shapes, **form.results})
    for name in form.shapes:
        extents, layout = form.extents(name), layouts.get(name, layouts[maker.sparse[0]])
        kept = {Layout.DENSE: extents, Layout.CSR: extents[:-1]}.get(
            layout, extents[len(extents) - form.dense_dims(name) :]
        )
        paid |= {factor for extent in kept for factor in extent}
    first = form.extents(maker.sparse[0])
    free = [factor for extent in first for factor in extent if factor.isidentifier() and factor not in paid]
    if not free:
        square = {
            extent[0]: size for extent, size in zip(first[-2:], (65_539, 65_537), strict=False) if len(extent) == 1
        }
        sizes = dict.fromkeys(form.symbols, 1) | square
        if all(prod(o.shape) < 2**20 for name, o in form.outlines(sizes).items() if layouts.get(name) is Layout.DENSE):
            yield 32, sizes
        return
    rest = prod(form.outlines(dict.fromkeys(free, 1))[maker.sparse[0]].shape)
    for bits in _VAST_BITS:
        cells = min(2**bits * 5 // 4, 2**63 - 1) // rest
        sizes = {symbol: int(cells ** (1 / len(free))) - 2 * at - 1 for at, symbol in enumerate(free[1:])}
        yield bits, sizes | {free[0]: cells // prod(sizes.values())}
    # One extent alone is past what a float64 holds.
    for symbol in free if len(free) > 1 else ():
        sizes = dict.fromkeys(free, 3)
        yield 63, sizes | {symbol: (2**63 - 1) // rest // 3 ** (len(free) - 1)}
