"""Probes of sizes: tails, tiles, long sums and launch limits."""

from collections.abc import Iterator
from dataclasses import replace
from math import prod

from ...files.case import Case, Draw, Pattern, Series
from ...spec.forms import Form
from .maker import Maker

# Every dtype meets the first row, and every main form the second. The first forms meet the rest.
_DTYPE_TAILS = (17, 64, 1056)
TAILS = (1, 129, 1056, 4097)
MORE_TAILS = (2, 7, 8, 9, 15, 16, 17, 31, 32, 33, 63, 64, 65, 127, 128, 255, 256, 257, 511, 512, 513, 1023, 1024, 1025)
MORE_TAILS += (2047, 2048, 2049, 4096, 8193)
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
                yield maker.case(form, {symbol: extent} if extent < 2000 else short | {symbol: extent}, "tail", each)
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


def _narrow(form: Form, symbol: str) -> dict[str, int]:
    """Sizes at which an axis is as long as `symbol`, if that is only ever a factor."""
    extents = [extent for name in form.shapes for extent in form.extents(name) if symbol in extent]
    return {} if [symbol] in extents else {each: 1 for extent in extents for each in extent if each.isidentifier()}


def every(maker: Maker) -> Iterator[Case]:
    """Each extent on each axis in turn. Sparse entries reach the last row and column, which a tile leaves out."""
    for at, form in enumerate(maker.main):
        extents = [*_EVERY, *(n for n in MORE_TAILS if n > _EVERY[-1] and form in maker.leading and not maker.core)]
        for symbol in form.symbols:
            points, sizes = [{symbol: extent} for extent in extents], _narrow(form, symbol) | {symbol: 47}
            yield maker.series(Series.SIZES, form, f"every-{symbol}", sizes, points, pattern=Pattern.CORNERS)
        if maker.sparse and (at == 0 or form in maker.leading):
            sizes, points = maker.sized(form, (101, 97, 3)), [{"nnz": extent} for extent in extents]
            sizes = maker.sized(form, (13, 11, 3)) if maker.core else sizes
            yield maker.series(Series.SIZES, form, "every-nnz", sizes, points, pattern=Pattern.CORNERS)


def launches(maker: Maker) -> Iterator[Case]:
    """Exact values, since a sum of a million random ones hides its last terms."""
    kind = Draw.EXACT if maker.signature.polynomial else Draw.RANDOM
    for at, form in enumerate(maker.main):
        # The reference of a kernel that is no polynomial takes up to a second for a million elements.
        extents = _LAUNCHES if maker.signature.polynomial or at == 0 else _LAUNCHES[:1]
        for symbol in form.symbols:
            points = [dict.fromkeys(form.symbols, 1) | {symbol: extent} for extent in extents]
            source = {"draw": kind, "pattern": Pattern.CORNERS, "nnz": 200}
            yield maker.series(Series.LAUNCHES, form, f"launch-{symbol}", {}, points, **source)
        if maker.sparse:
            points = [_filled(maker, form, nnz) for nnz in (_LAUNCHES if at == 0 else _LAUNCHES[:1])]
            yield maker.series(Series.LAUNCHES, form, "launch-nnz", {}, points, draw=kind)


def _filled(maker: Maker, form: Form, nnz: int) -> dict[str, int]:
    """The least sizes with room for these entries, which come in the first and last symbol of the sparse axes."""
    name = maker.sparse[0]
    axes = form.extents(name)[: len(form.extents(name)) - form.dense_dims(name)]
    symbols = [factor for extent in axes for factor in extent if factor.isidentifier()]
    ends = dict.fromkeys(symbols[:1] + symbols[-1:])
    return dict.fromkeys(form.symbols, 1) | dict.fromkeys(ends, int(nnz ** (1 / max(len(ends), 1))) + 1) | {"nnz": nnz}
