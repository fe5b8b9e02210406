"""Plain calls: the main forms with nothing unusual but one extent, so that a simple fault has a simple case."""

from collections.abc import Iterator
from dataclasses import replace

from ...files.case import Case, Draw
from ...spec.forms import Form, Role
from .maker import Maker

_GROWN = 300


def plain(maker: Maker) -> Iterator[Case]:
    """Unlike the design's, these may be invalid, as the largest of no elements is. A kernel must then refuse them."""
    for form in maker.main:
        yield maker.case(form, {}, "shape")
    for form in maker.main[:1]:
        for symbol in form.symbols:
            yield maker.case(form, {symbol: 1}, "tail")
            yield maker.case(form, {symbol: 0}, "empty")
    yield from _grown(maker)
    # The design calls such a form once, with any kind of values.
    for form in (form for form in maker.signature.forms if form.role is not Role.RARE and "" in form.shapes.values()):
        case = maker.case(form, {}, "shape", draw=Draw.MIXED)
        yield replace(case, name=f"{case.name},values=mixed")


def _grown(maker: Maker) -> Iterator[Case]:
    """Each axis that no main form has, such as the first of rank 9, is long once. The design keeps those short."""
    reached = {axis for form in maker.main for axis in _symbols(form)}
    for form in (form for form in maker.signature.forms if form.role is not Role.RARE):
        new = {axis: symbol for axis, symbol in _symbols(form).items() if axis not in reached}
        reached.update(new)
        short = dict.fromkeys(form.symbols, 1) | dict.fromkeys(form.symbols[-2:], 2)
        yield from (maker.case(form, short | {symbol: _GROWN}, "tail") for symbol in dict.fromkeys(new.values()))


def _symbols(form: Form) -> dict[tuple[str, int], str]:
    """A symbol of each extent that has one, by its tensor or attribute and its place from the end."""
    extents = ((name, back, extent) for name in form.shapes for back, extent in enumerate(form.extents(name)[::-1]))
    return {(name, back): each for name, back, extent in extents for each in extent if each.isidentifier()}
