"""Plain calls: the main forms with nothing unusual but one extent, so that a simple fault has a simple case."""

from collections.abc import Iterator

from ...files.case import Case
from .maker import Maker


def plain(maker: Maker) -> Iterator[Case]:
    """Unlike the design's, these may be invalid, as the largest of no elements is. A kernel must then refuse them."""
    for form in maker.main:
        yield maker.case(form, {}, "shape")
    for form in maker.main[:1]:
        for symbol in form.symbols:
            yield maker.case(form, {symbol: 1}, "tail")
            yield maker.case(form, {symbol: 0}, "empty")
