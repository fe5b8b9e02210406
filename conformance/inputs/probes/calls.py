"""Probes of how a kernel is called: at which addresses, on how many threads, and after or beside which other calls."""

from collections import Counter
from collections.abc import Iterator
from math import prod

from ...files.case import Case, Pattern, Series
from ...spec.forms import Form, slot
from .maker import Maker

# A cache keeps what it saw first, so these probes take shapes that no other has. Extents are equal, so that inputs
# can be one tensor, and so that another axis fits the same shapes.
_SHARED_EXTENTS = (5, 6, 7, 9, 10, 11, 12, 13)
_CHANGED_EXTENTS = (14, 15, *range(18, 48))
_DTYPE_EXTENT = 301
# Fewer rows than threads, and a number of them that is whole in vectors but not in threads.
_THREADED_EXTENTS = (1, 2, 5, 32)
# By the count of symbols: just past 2^20 elements, which no count of threads divides.
_SPLIT = {1: (1031 * 1021,), 2: (1031, 1021)}
_MOST = 1 << 26


def alignment(maker: Maker) -> Iterator[Case]:
    """Every offset, with rows of whole vectors. The design has a few offsets at other sizes."""
    for form in (*maker.leading, *maker.alike):
        whole = maker.sized(form, {1: [1088], 2: (16, 64), 3: (8, 16, 16)}.get(len(form.symbols), (4, 8, 8, 16)))
        yield maker.series(Series.OFFSETS, form, "offset", whole, nnz=64)


def threads(maker: Maker) -> Iterator[Case]:
    """Work of up to 100,000 elements is split in the design."""
    for form in (form for form in maker.main[:1] if len(form.symbols) in _SPLIT and not maker.sparse):
        sizes = maker.sized(form, _SPLIT[len(form.symbols)])
        # A symbol may stand twice, as in a batch of square matrices.
        if all(prod(each.shape) < _MOST for each in form.outlines(sizes).values()):
            yield maker.once(maker.series(Series.THREADS, form, "threads-large", sizes))
    for form in maker.leading:
        points = [{symbol: extent} for symbol in form.symbols for extent in _THREADED_EXTENTS]
        yield maker.series(Series.THREADS, form, "threads", {}, [{}, *points], pattern=Pattern.CORNERS)
        sizes = maker.roomy(form) if form.symbols[1:] else maker.ample(form)
        callers = [{symbol: sizes[symbol] + more for symbol in form.symbols[-1:]} for more in (0, 0, 1)]
        yield maker.series(Series.CALLERS, form, "concurrent", sizes, callers)


def _equal(form: Form, extent: int) -> dict[str, int]:
    """One axis alone meets every short extent elsewhere, and many axes would make too many elements."""
    count = len(form.symbols)
    return dict.fromkeys(form.symbols, 5) | dict.fromkeys(
        form.symbols[-3 if count < 5 else -2 :], extent + 200 * (count == 1)
    )


def shared(maker: Maker) -> Iterator[Case]:
    matrices = (form for form in maker.variants if len(form.symbols) == 2 and len(set(form.shapes.values())) == 1)
    for form in [*maker.main, *list(matrices)[:1]]:
        points = [_equal(form, extent) for extent in _SHARED_EXTENTS]
        free = set(maker.signature.input_names) - maker.signature.constrained
        shapes = Counter(outline for name, outline in form.outlines(points[0]).items() if slot(name)[0] in free)
        if len(shapes) < shapes.total():
            yield maker.series(Series.SHARED, form, "same-tensor", {}, points)


def changes(maker: Maker) -> Iterator[Case]:
    for form in maker.leading:
        last = form.symbols[-1:]
        points = [_equal(form, extent) for extent in _CHANGED_EXTENTS]
        if len(form.symbols) > 3:
            points = [dict.fromkeys(last, extent) for extent in _CHANGED_EXTENTS]
        yield maker.series(Series.ARGUMENTS, form, "changed-argument", dict.fromkeys(form.symbols, 5), points)
        points = [dict.fromkeys(last, _DTYPE_EXTENT + more) for more in range(3 * len(maker.signature.dtypes))]
        yield maker.series(Series.DTYPES, form, "changed-dtype", {}, points)
        sizes = maker.roomy(form) if form.symbols[1:] else maker.sized(form, [9797])
        yield maker.series(Series.VALUES, form, "changed-value", sizes)
        if maker.sparse:
            # So few entries that one can move to the next row and stay in order.
            yield maker.series(Series.VALUES, form, "changed-index", sizes, nnz=60, pattern=Pattern.CORNERS)
