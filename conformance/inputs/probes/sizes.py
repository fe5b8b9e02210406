"""Series of sizes: every extent up to a tile, and one size many times."""

from collections.abc import Iterator
from dataclasses import replace

from ....backends.tensors import Layout
from ...files.case import Case, Pattern, Series
from ...spec.forms import Form
from .maker import Maker

_RACE_CALLS = 12
# Past a tile of 128, and whatever odd size a smaller one has.
_EVERY = range(1, 131)
# Whole blocks of the usual sizes, and one with half a tile more.
_BLOCKS = (256, 512, 768, 1024, 1056, 2048)


def race(maker: Maker) -> Iterator[Case]:
    for form in maker.leading:
        case = maker.case(form, maker.sized(form, (523, 67) if len(form.symbols) < 3 else (67, 29, 17)), "race")
        yield maker.tiered(form, replace(case, repeat=_RACE_CALLS, series=Series.THREADS))


def blocks(maker: Maker) -> Iterator[Case]:
    """Each extent in turn, where the last block is full."""
    for form in maker.main[:1]:
        points = [{symbol: size} for symbol in form.symbols for size in _BLOCKS]
        yield maker.series(
            Series.SIZES, form, "blocks", dict.fromkeys(form.symbols, 2), points, pattern=Pattern.CORNERS
        )


def _together(maker: Maker, form: Form) -> list[list[str]]:
    """The symbols in groups that can be long at once: no dense tensor has more than two of a group, nor a product."""
    layouts = {each.name: each.layout for each in maker.signature.inputs}
    dense = [
        name for name in form.shapes if layouts.get(name, Layout.COO if maker.sparse else Layout.DENSE) is Layout.DENSE
    ]
    tensors = [[factor for extent in form.extents(name) for factor in extent] for name in dense]
    # An output may have every symbol, as a broadcast does.
    tensors += [] if maker.sparse else [form.symbols]
    groups: list[list[str]] = []
    for symbol in form.symbols:
        fits = (g for g in groups if all(sum(each in (*g, symbol) for each in tensor) <= 2 for tensor in tensors))
        if group := next(fits, None):
            group.append(symbol)
        else:
            groups.append([symbol])
    return groups


def every(maker: Maker) -> Iterator[Case]:
    """Each extent on each axis, and each count of entries. These reach the last row and column, as a tile may not.

    Several axes change at once, in opposite directions, since a call costs far more than its elements do.
    """
    for form in (form for form in (*maker.leading, *maker.batched) if form is maker.main[0] or len(form.symbols) < 4):
        groups = _together(maker, form)
        for at, group in enumerate(groups if form is maker.main[0] else groups[-1:]):
            names = group + ["nnz"] * (bool(maker.sparse) and at == 0)
            # Each starts elsewhere, so that extents differ and there is room for the entries.
            runs = [_EVERY[:: -1 if place % 2 else 1] for place in range(len(names))]
            points = [
                {
                    name: run[(step + place // 2 * 43) % len(run)]
                    for place, (name, run) in enumerate(zip(names, runs, strict=True))
                }
                for step in range(len(_EVERY))
            ]
            yield maker.series(Series.SIZES, form, f"every-{'-'.join(names)}", {}, points, pattern=Pattern.CORNERS)
