"""Probes of shapes whose cells no integer of 32 bits can count."""

from bisect import bisect
from collections.abc import Iterator
from dataclasses import replace
from math import prod

from ....backends.tensors import Layout
from ...files.case import Case, Pattern, Series
from ...spec.forms import Form
from .maker import Maker

_VAST_BITS = (31, 32, 53, 63)
# The first is far from any limit. Those past one are so by a quarter, so that the last blocks lie well beyond it.
_OVERFLOWING = (2**20, 2**31 - 1, 2**31 * 5 // 4, 2**32 - 1, 2**32 * 5 // 4)


def overflow(maker: Maker) -> Iterator[Case]:
    """Dense tensors of many short rows, and of a few long ones, for a device that can run a part of a call.

    Each point is the symbol that grows, with a count of elements for `sizes_for`.
    """
    switches = {name: not value for name, value in maker.signature.defaults.items() if isinstance(value, bool)}
    switched = (
        replace(form, attrs={**form.attrs, name: value}) for form in maker.main[:1] for name, value in switches.items()
    )
    for form in () if maker.sparse else (*maker.leading, *maker.alike, *switched):
        for label, symbol in zip(("rows", "columns"), (*form.symbols[:1], *form.symbols[1:][-1:]), strict=False):
            points = [{symbol: count} for count in _OVERFLOWING]
            yield maker.series(Series.OVERFLOW, form, f"overflow-{label}", {}, points)


def sizes_for(form: Form, symbol: str, count: int) -> dict[str, int]:
    """With the largest `symbol` at which no tensor has more than `count` elements."""
    # With these, no single extent of a matrix is past 31 bits.
    sizes = dict.fromkeys(form.symbols, 2) | {form.symbols[0]: 4} | {form.symbols[-1]: 1024}
    whole = replace(form, shapes={**form.shapes, **form.results})

    def largest(extent: int) -> int:
        return max(prod(each.shape) for each in whole.outlines(sizes | {symbol: extent}).values())

    return sizes | {symbol: bisect(range(count + 1), count, key=largest) - 1}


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
