"""Probes of values: special ones, scalars, attributes, ranges and indices."""

import itertools
from collections.abc import Iterator
from dataclasses import replace

from ....backends.dtypes import HALF
from ....backends.prototype import DtypeRule
from ...files.case import Case, Draw, Listed
from ...spec.forms import Form
from ..draws import NONLINEAR
from ..instances import redrawn, scalar_names, with_attrs
from ..modes import pairs, singles
from .maker import Maker, once

_SCALARS = (0.0, 1.0, -1.0, 0.3)
# Close enough to 0 and to 1 for a shortcut that compares with a tolerance.
_NEAR_SCALARS = (1e-9, 1.00001)


def _one_input(maker: Maker, case: Case, kind: Draw) -> Iterator[Case]:
    read = maker.signature.read_by(maker.signature.output_names)
    for name in (name for name in maker.numeric if case.inputs[name]):
        if name in read or kind is Draw.SPECIAL:
            inputs = {**case.inputs, name: redrawn(case.inputs[name], draw=kind)}
            yield replace(case, name=f"{case.name},in={name}", inputs=inputs, dtypes=maker.floating)


def _one_zero(maker: Maker, case: Case) -> Iterator[Case]:
    """A kernel that skips zeros leaves its output unwritten, or hides the NaN that 0 times infinity is."""
    read = maker.signature.read_by(maker.signature.output_names)
    for name in (name for name in maker.numeric if case.inputs[name]):
        if name in read - maker.signature.constrained:
            inputs = {**case.inputs, name: redrawn(case.inputs[name], draw=Draw.RANDOM, fill=0)}
            yield replace(case, name=f"{case.name},zero={name}", inputs=inputs)


def values(maker: Maker) -> Iterator[Case]:
    for at, form in enumerate(maker.main):
        medium = maker.medium(form)
        yield maker.case(form, {}, "special", draw=Draw.SPECIAL)
        yield maker.case(form, medium, "special", each=form in maker.leading, draw=Draw.SPECIAL)
        if form in maker.leading:
            yield replace(maker.case(form, medium, "wide", each=True, draw=Draw.WIDE), dtypes=maker.floating)
            yield replace(maker.case(form, {}, "subnormal", each=True, draw=Draw.TINY), dtypes=maker.floating)
            yield from _one_input(maker, maker.case(form, medium, "special"), Draw.SPECIAL)
            yield from _one_input(maker, maker.case(form, medium, "infinite", each=at == 0), Draw.INFINITE)
            yield from _one_input(maker, maker.case(form, {}, "subnormal", each=at == 0), Draw.TINY)
            yield from _one_zero(maker, maker.case(form, medium, "special", each=at == 0, draw=Draw.SPECIAL))
        yield from _scalars(maker, form)


def items(maker: Maker) -> Iterator[Case]:
    """One kind of value that is not finite, in one tensor of a list, where no other can hide that it was missed."""
    for form in maker.main if not maker.signature.polynomial else ():
        for kind in (Draw.NAN, Draw.INFINITE, Draw.MASKED):
            case = maker.case(form, maker.medium(form), f"one-{kind}", each=True)
            for name, source in ((name, each) for name, each in case.inputs.items() if isinstance(each, Listed)):
                for at in range(len(source.items)):
                    changed = Listed(tuple(redrawn(s, draw=kind) if i == at else s for i, s in enumerate(source.items)))  # type: ignore
                    yield replace(case, name=f"{case.name},in={name}{at}", inputs={**case.inputs, name: changed})


def halves(maker: Maker) -> Iterator[Case]:
    """Results that are ties, that overflow and that are subnormal in half precision, from each input in turn."""
    signature = maker.signature
    read = [name for name in maker.numeric if name in signature.read_by(signature.output_names)]
    dtypes = tuple(dtype for dtype in signature.dtypes if dtype in HALF)
    # Factors above 1, so that no order of the multiplications overflows sooner than the result.
    scalars = dict(zip(scalar_names(signature), itertools.cycle((-1.5, 2.5))))
    kinds = {Draw.HALFWAY: "half-tie", Draw.HUGE: "half-overflow", Draw.TINY: "half-subnormal"}
    for form in (maker.main if maker.computes else []) if signature.polynomial else maker.leading:
        groups = {name: [name] for name in read if name not in form.absent}
        for kind, label in kinds.items():
            case = maker.case(form, maker.ample(form), label, each=True, draw=Draw.EXACT)
            # Products of halfway values are too large to be ties, and a sum is subnormal only if all its terms are.
            for suffix, names in (groups | ({"all": read} if read[1:] and kind is not Draw.HALFWAY else {})).items():
                if suffix == "all" or form is maker.main[0] or kind is Draw.HALFWAY or not read[1:]:
                    inputs = {**case.inputs, **{name: redrawn(case.inputs[name], draw=kind) for name in names}}
                    changed = replace(case, name=f"{case.name},of={suffix}", inputs=inputs, dtypes=dtypes)
                    yield once(form, replace(changed, attrs={**case.attrs, **scalars}))


def zeros(maker: Maker) -> Iterator[Case]:
    """Zeros of both signs, which a kernel that moves values must keep."""
    for form in maker.main if maker.signature.polynomial else ():
        case = maker.case(form, maker.medium(form), "signed-zero", each=True, draw=Draw.ZEROS)
        yield once(form, replace(case, dtypes=maker.floating))


def _scalars(maker: Maker, form: Form) -> Iterator[Case]:
    names = sorted(scalar_names(maker.signature))
    cases = [maker.case(form, {}, "scalars", each=form is maker.main[0])]
    cases.append(maker.case(form, {}, "special", each=form is maker.main[0], draw=Draw.SPECIAL))
    cases += _one_input(maker, maker.case(form, maker.medium(form), "special"), Draw.SPECIAL)
    if maker.sparse:
        cases.append(maker.case(form, {}, "nnz-0-special", draw=Draw.SPECIAL, nnz=0))
    trials = [(cases[0], _SCALARS), *((case, (0.0,)) for case in cases[1:])]
    trials.append((maker.case(form, maker.medium(form), "scalars"), _NEAR_SCALARS))
    if maker.sparse:
        trials.append((maker.case(form, maker.roomy(form), "thin", nnz=5), (0.0, 1.0)))
    for case, values in trials if names else ():
        choices = [{name: value} for name in names for value in values] + [dict.fromkeys(names, v) for v in values]
        for chosen in choices:
            name = ",".join([case.name, *(f"{key}={value:g}" for key, value in chosen.items())])
            yield replace(case, name=name, attrs={**case.attrs, **chosen})


def modes(maker: Maker) -> Iterator[Case]:
    """Each value of each attribute in every dtype and at a few sizes, and then the values in pairs."""
    for form in maker.main:
        leading, last = form in maker.leading, form.symbols[-1:]
        for attrs in singles(maker.signature, form.attrs):
            yield once(form, with_attrs(maker.case(form, maker.ample(form), "mode", each=leading), attrs))
            for extent in (0, 1, 17, 1056) if leading else ():
                yield once(form, with_attrs(maker.case(form, dict.fromkeys(last, extent), "mode"), attrs))
        for attrs in pairs(maker.signature, form.attrs):
            yield once(form, with_attrs(maker.case(form, maker.ample(form), "mode"), attrs))


def ranges(maker: Maker) -> Iterator[Case]:
    """An unstable or approximate formula shows on some draws only. Each goes to the first input, then to all."""
    read = [name for name in maker.numeric if name in maker.signature.read_by(maker.signature.output_names)]
    for form in maker.main if read and not maker.signature.polynomial else ():
        modes = [{}, *singles(maker.signature, form.attrs)] if form in maker.leading else [{}]
        for attrs, kind in itertools.product(modes, NONLINEAR[:-1]):
            each = form is maker.main[0] and (not attrs or kind is Draw.EDGES)
            case = once(form, with_attrs(maker.case(form, maker.ample(form), kind, each), attrs))
            for names in [read[:1], *[read] * (len(read) > 1 and not attrs)]:
                inputs = {**case.inputs, **{name: redrawn(case.inputs[name], draw=kind) for name in names}}
                yield replace(case, name=case.name + ",in=all" * (len(names) > 1), inputs=inputs)
        for symbol in form.symbols if form.symbols[1:] and not maker.sparse else ():
            sizes = dict.fromkeys(form.symbols, 36 if len(form.symbols) == 2 else 6 if len(form.symbols) == 3 else 3)
            yield once(form, maker.case(form, sizes | {symbol: 4101}, Draw.DOMINANT, draw=Draw.DOMINANT))


def indices(maker: Maker) -> Iterator[Case]:
    """Indices of each dtype, and ones that repeat, down to one alone."""
    names = [each.name for each in maker.signature.inputs if each.dtype == DtypeRule.INDEX]
    for form in maker.main if names else ():
        for attrs in [{}, *singles(maker.signature, form.attrs)]:
            case = with_attrs(maker.case(form, maker.ample(form), "int32", True, index_dtype="int32"), attrs)
            yield case
            for label, changes in (("repeated", {"draw": Draw.TIES}), ("all-equal", {"fill": 0})):
                inputs = {**case.inputs, **{name: redrawn(case.inputs[name], **changes) for name in names}}
                yield replace(case, name=f"{label}-{case.name}", inputs=inputs)
