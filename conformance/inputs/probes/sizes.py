"""Probes of sizes: tails, tiles, long sums and launch limits."""

from collections.abc import Iterator
from dataclasses import replace
from math import prod

from ...files.case import Case, Draw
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


def tails(maker: Maker) -> Iterator[Case]:
    for at, form in enumerate(maker.main):
        short = dict.fromkeys(form.symbols, 2) | dict.fromkeys(form.symbols[:1], 3)
        for symbol in form.symbols:
            # Where values are only moved, loops run over entries and rows, never over the other extents.
            looped = maker.computes or symbol == form.symbols[0]
            more = (at == 0 and looped) or (form in maker.leading and not maker.sparse)
            for extent in (*TAILS, *MORE_TAILS) if more else TAILS:
                each = maker.computes and form in maker.leading and extent in _DTYPE_TAILS
                yield maker.case(form, {symbol: extent} if extent < 2000 else short | {symbol: extent}, "tail", each)
        if maker.computes and len(form.symbols) == 1:
            yield maker.case(form, {form.symbols[0]: 1059}, "tail", each=True)
        if at == 0 and not maker.sparse and len(form.symbols) in (1, 2):
            yield maker.case(form, maker.sized(form, _MILLION if form.symbols[1:] else [prod(_MILLION)]), "million")
        for extents in TILES if form in maker.leading else TILES[:2]:
            yield maker.case(form, maker.sized(form, extents), "tile", each=at == 0 and extents == TILES[0])


def sums(maker: Maker) -> Iterator[Case]:
    for form in maker.main:
        for symbol in form.symbols:
            short = dict.fromkeys(form.symbols, 2)
            if maker.computes:
                yield maker.case(form, short | {symbol: _STALLED}, "positive", True, draw=Draw.POSITIVE, nnz=2**62)
            if form in maker.leading or (maker.computes and len(form.symbols) == 1):
                yield maker.case(form, short | {symbol: _LONG}, "long", nnz=_LONG)
        if form in maker.leading:
            racing = maker.case(form, maker.sized(form, (523, 67) if len(form.symbols) < 3 else (67, 29, 17)), "race")
            yield replace(racing, repeat=_RACE_CALLS)
