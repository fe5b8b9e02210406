"""Plain calls: the main forms with nothing unusual but one extent, so that a simple fault has a simple case."""

import itertools
from collections.abc import Iterator
from dataclasses import replace

from ...files.case import Case, Draw, Order, Pattern, Series, Sweep
from ...spec.forms import Form, Role
from ..design.calls import Call, case_of
from ..design.extents import FAR
from ..design.factors import REGULAR, VALUES, factors_of
from .maker import Maker

_GROWN = 300


def plain(maker: Maker) -> Iterator[Case]:
    """Unlike the design's, these may be invalid, as the largest of no elements is. A kernel must then refuse them."""
    for form in maker.main:
        yield maker.case(form, {}, "shape")
    for form in maker.main[:1]:
        yield from (maker.case(form, {symbol: 1}, "tail") for symbol in form.symbols)
    for form in maker.main:
        yield from (maker.case(form, {symbol: 0}, "empty") for symbol in form.symbols)
    yield from _grown(maker)
    # The design calls such a form once, with any kind of values.
    for form in (form for form in maker.signature.forms if form.role is not Role.RARE and "" in form.shapes.values()):
        case = maker.case(form, {}, "shape", draw=Draw.MIXED)
        yield replace(case, name=f"{case.name},values=mixed")


def unusual(maker: Maker) -> Iterator[Case]:
    """What the design has only in the first form, or may have met only with an input absent."""
    signature, factors = maker.signature, factors_of(maker.signature)
    for form in maker.batched:
        sizes = dict.fromkeys(form.symbols, 1) | dict.fromkeys(form.symbols[:1], FAR)
        yield maker.once(maker.case(form, sizes, "tail", pattern=Pattern.CORNERS, nnz=2500))
    matrices = [form for form in maker.main if maker.sparse and len(form.extents(maker.sparse[0])) == 2]
    for form, pattern in itertools.product(matrices[:1] * (not signature.coalesced), REGULAR):
        source = {"pattern": pattern, "order": Order.SHUFFLED_IN_ROWS, "nnz": 100}
        yield maker.tiered(form, maker.case(form, maker.medium(form), f"shuffled-{pattern}", **source))
    for form in maker.main[:1] if any(each.optional for each in signature.inputs) else ():
        at = signature.forms.index(form)
        for factor in (factor for factor in factors if factor.name == VALUES):
            kinds = (level for level in factor.allowed[at] if factor.levels[level].hides)
            yield from (case_of(signature, factors, Call(at, maker.ample(form), {VALUES: each})) for each in kinds)


def chosen(maker: Maker) -> Iterator[Case]:
    """A name says which optional inputs are given, and in what shape."""
    optional = [each.name for each in maker.signature.inputs if each.optional]
    for form in maker.signature.chosen:
        case = maker.case(form, {}, "chosen")
        given = (name for name in optional if name in form.shapes and name not in form.absent)
        name = ",".join([case.name, *(f"{name}={form.shapes[name].replace(' ', 'x')}" for name in given)])
        yield replace(case, name=name, series=Series.SIZES, sweep=Sweep(form, [{}], {}, {}))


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
