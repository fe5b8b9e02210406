"""Probes of shapes: every form, empty extents, and absent inputs and outputs."""

import itertools
from collections.abc import Iterator
from dataclasses import replace

from ...files.case import Case
from ...spec.forms import Role
from ..instances import subsets
from .maker import Maker, once
from .sizes import TILES

# A broadcasting kernel has hundreds, which differ only in their index logic.
_MANY_VARIANTS = 40


def shapes(maker: Maker) -> Iterator[Case]:
    """Each form with distinct extents, and with equal ones, which hide a wrong axis from any shape check."""
    for form in maker.main + maker.variants:
        case = maker.case(form, {}, "shape", each=form.role is Role.MAIN or not form.symbols)
        yield once(form, case) if form.role is Role.VARIANT and len(maker.variants) > _MANY_VARIANTS else case
        if form.role is Role.MAIN or (len(form.symbols) in (2, 3) and form.attrs):
            yield maker.case(form, dict.fromkeys(form.symbols, 4), "equal")
    for form in maker.main:
        yield maker.case(form, dict.fromkeys(form.symbols, 1), "ones")
        yield maker.case(form, dict.fromkeys(form.symbols, 64 if len(form.symbols) < 3 else 17), "equal")
        if maker.sparse:
            yield maker.case(form, dict.fromkeys(form.symbols, 4), "equal-int32", index_dtype="int32")


def empty(maker: Maker) -> Iterator[Case]:
    for at, form in enumerate(maker.main):
        for symbol in form.symbols:
            yield maker.case(form, {symbol: 0}, "empty", each=at == 0 and maker.computes)
            for other in form.symbols if form in maker.leading else ():
                yield maker.case(form, {other: 1056, symbol: 0}, "empty")
        yield maker.case(form, dict.fromkeys(form.symbols, 0), "empty")
        for sizes in ({}, maker.medium(form), maker.roomy(form)) if maker.sparse else ():
            yield maker.case(form, sizes, "nnz-0", each=at == 0 and not sizes, nnz=0)


def partial_calls(maker: Maker, case: Case) -> Iterator[Case]:
    """Every proper subset of the outputs, and every combination of absent inputs."""
    optional = [each.name for each in maker.signature.outputs if each.optional]
    unmade = {each.name for each in maker.signature.outputs if each.like and case.inputs[each.like] is None}
    for wanted in (each for each in list(subsets(optional))[:-1] if not unmade.issuperset(each)):
        yield replace(case, name=f"{case.name},only={'+'.join(wanted)}", outputs=wanted)
    for absent in subsets([each.name for each in maker.signature.inputs if each.optional and case.inputs[each.name]]):
        inputs = {**case.inputs, **dict.fromkeys(absent)}
        yield replace(case, name=f"{case.name},no={'+'.join(absent)}", inputs=inputs)


def optional(maker: Maker) -> Iterator[Case]:
    for at, form in enumerate(maker.main):
        cases = [
            maker.case(form, {}, "shape", each=at == 0),
            maker.case(form, maker.sized(form, TILES[0]), "tile"),
        ]
        cases += [maker.case(form, {}, "nnz-0", nnz=0)] * bool(maker.sparse)
        for symbol in form.symbols if form in maker.leading else ():
            cases += [maker.case(form, {symbol: 0}, "empty"), maker.case(form, {symbol: 1056}, "tail")]
        yield from itertools.chain.from_iterable(partial_calls(maker, case) for case in cases)
    for at, form in enumerate(maker.variants):
        cases = list(partial_calls(maker, maker.case(form, {}, "shape")))
        step = 4 if maker.core or len(maker.variants) <= _MANY_VARIANTS else 16
        yield from (once(form, case) for case in (cases[:2] if len(form.symbols) > 6 else cases[at % step :: step]))
