"""Probes of sizes: tails, tiles, long sums and launch limits."""

from collections.abc import Iterator
from dataclasses import replace
from math import prod

from ....backends.tensors import Layout
from ...files.case import Case, Draw, Pattern, Series
from ...spec.forms import Form
from .maker import Maker, once

# Every dtype meets the first row, and every main form the second. The first forms meet the rest.
_DTYPE_TAILS = (17, 64, 1056)
TAILS = (1, 129, 1056, 4097)
_LONG_TAILS = (255, 256, 257, 511, 512, 513, 1023, 1024, 1025, 2047, 2048, 2049, 4096, 8193)
MORE_TAILS = (2, 7, 8, 9, 15, 16, 17, 31, 32, 33, 63, 64, 65, 127, 128, *_LONG_TAILS)
TILES = ((33, 35, 9, 2), (259, 67, 2, 2), (8, 8, 8, 8), (64, 128, 2, 2), (2, 67, 259, 2), (2, 2, 67, 130))
# Past 2^20 elements, by which most kernels have switched to threads or to several blocks.
_MILLION = (1031, 1027)
# Past 2^16, where a 16-bit counter wraps, and past where a float16 sum of ones stops growing.
_LONG, _STALLED = 66_001, 2304
_RACE_CALLS = 12
# Past a tile of 128, and whatever odd size a smaller one has.
_EVERY = range(1, 131)
# Past the 65,535 blocks that a grid has along y and z, with one row in a block and with 16.
_LAUNCHES = (65_537, 1_048_577)
# The second is left out where a form's fixed extents would make more elements than this.
_MOST_LAUNCHED = 1 << 22


def tails(maker: Maker) -> Iterator[Case]:
    for at, form in enumerate(maker.main):
        short = dict.fromkeys(form.symbols, 2) | dict.fromkeys(form.symbols[:1], 3)
        for symbol in form.symbols:
            # Where values are only moved, loops run over entries and rows, never over the other extents.
            looped = maker.computes or symbol == form.symbols[0]
            more = (at == 0 and looped) or (form in maker.leading and not maker.sparse)
            extents = (*TAILS, *MORE_TAILS) if more and maker.core else TAILS
            for extent in extents if maker.core else (*_DTYPE_TAILS[: 2 * more], *TAILS[2:]):
                each = maker.computes and form in maker.leading and extent in _DTYPE_TAILS
                case = maker.case(form, {symbol: extent} if extent < 2000 else short | {symbol: extent}, "tail", each)
                yield case if each or extent in TAILS else once(form, case)
        if maker.computes and len(form.symbols) == 1:
            yield maker.case(form, {form.symbols[0]: 1059}, "tail", each=True)
        if at == 0 and not maker.sparse and len(form.symbols) in (1, 2):
            sizes = maker.sized(form, _MILLION if form.symbols[1:] else [prod(_MILLION)])
            yield replace(maker.brief(form, maker.case(form, sizes, "million")), series=Series.THREADS)
        for extents in TILES if form in maker.leading else TILES[:2]:
            case = maker.case(form, maker.sized(form, extents), "tile", each=at == 0 and extents == TILES[0])
            yield replace(case, series=Series.THREADS) if extents == TILES[1] else case


def sums(maker: Maker) -> Iterator[Case]:
    for form in maker.main:
        for symbol in form.symbols:
            short = dict.fromkeys(form.symbols, 2)
            if maker.computes:
                yield maker.case(form, short | {symbol: _STALLED}, "positive", True, draw=Draw.POSITIVE, nnz=2**62)
            if form in maker.leading or (maker.computes and len(form.symbols) == 1):
                case = maker.case(form, short | {symbol: _LONG}, "long", nnz=_LONG)
                long = case if maker.signature.polynomial else maker.brief(form, case)
                yield replace(long, series=Series.THREADS)
        if form in maker.leading:
            racing = maker.case(form, maker.sized(form, (523, 67) if len(form.symbols) < 3 else (67, 29, 17)), "race")
            yield replace(racing, repeat=_RACE_CALLS, series=Series.THREADS)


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
    for form in maker.main:
        for at, group in enumerate(_together(maker, form)):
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
            if form is maker.main[0] and not maker.core:
                points += [{symbol: extent} for symbol in group for extent in _LONG_TAILS]
            yield maker.series(Series.SIZES, form, f"every-{'-'.join(names)}", {}, points, pattern=Pattern.CORNERS)


def launches(maker: Maker) -> Iterator[Case]:
    """Exact values, since a sum of a million random ones hides its last terms."""
    kind = Draw.EXACT if maker.signature.polynomial else Draw.RANDOM
    for at, form in enumerate(maker.main):
        # A million elements cost as much as a hundred probes, and far more if the kernel is no polynomial. Further
        # forms collapse to the first ones, and `million` is past both limits where the first has one axis.
        if not maker.signature.polynomial:
            far = form.symbols * (at == 0 and len(form.symbols) > 1)
        elif maker.sparse:
            far = [each for each in form.symbols if not any(each in other.symbols for other in maker.main[:at])]
        else:
            far = form.symbols * (form in maker.leading or len(form.symbols) == 1)
        for symbol in form.symbols:
            points = [dict.fromkeys(form.symbols, 1) | {symbol: n} for n in _LAUNCHES[: 1 + (symbol in far)]]
            points = [at for at in points if at is points[0] or maker.sparse or _elements(form, at) <= _MOST_LAUNCHED]
            source = {"draw": kind, "pattern": Pattern.CORNERS, "nnz": 200}
            yield maker.series(Series.LAUNCHES, form, f"launch-{symbol}", {}, points, **source)
        if maker.sparse:
            points = [_filled(maker, form, nnz) for nnz in (_LAUNCHES if at == 0 else _LAUNCHES[:1])]
            yield maker.series(Series.LAUNCHES, form, "launch-nnz", {}, points, draw=kind)


def _elements(form: Form, sizes: dict[str, int]) -> int:
    return max(prod(outline.shape) for outline in form.outlines(sizes).values())


def _filled(maker: Maker, form: Form, nnz: int) -> dict[str, int]:
    """The least sizes with room for these entries, which come in the first and last symbol of the sparse axes."""
    name = maker.sparse[0]
    axes = form.extents(name)[: len(form.extents(name)) - form.dense_dims(name)]
    symbols = [factor for extent in axes for factor in extent if factor.isidentifier()]
    ends = dict.fromkeys(symbols[:1] + symbols[-1:])
    return dict.fromkeys(form.symbols, 1) | dict.fromkeys(ends, int(nnz ** (1 / max(len(ends), 1))) + 1) | {"nnz": nnz}
