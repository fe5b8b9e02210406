"""What can differ between two calls of the same shapes: attributes, absent tensors, values, patterns and memory."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any

from ....backends.dtypes import FLOATING, HALF
from ....backends.prototype import DtypeRule, Kind
from ....backends.tensors import Layout
from ...files.case import Draw, Order, Pattern, Series
from ...spec.forms import Role, slot
from ...spec.signature import Signature
from ..draws import NONLINEAR
from ..instances import scalar_names, subsets, usual_attrs, worded
from ..modes import choices

VALUES, OUTPUTS, MEMORY = "values", "outputs", "memory"
TRAINED_IN = ("float32", *HALF)
# The last two are close enough to 0 and to 1 for a shortcut that compares with a tolerance.
_SCALARS = (0.0, 1.0, -1.0, 0.3, 1e-9, 1.00001)
# An attribute with more values than this selects a constant, not a path.
_MOST_PATHS = 4
_REALS = (Kind.FLOAT, Kind.DOUBLE, Kind.SCALAR)
_DISORDERS = (Pattern.SHUFFLED, Pattern.REPEATED, Pattern.REPEATED_SORTED)
_LABELS = {Draw.TINY: "subnormal", Draw.ZEROS: "signed-zero"}
_HALF_LABELS = {Draw.HALFWAY: "tie", Draw.HUGE: "overflow", Draw.TINY: "subnormal"}
REGULAR = (Pattern.DIAGONAL, Pattern.BANDED, Pattern.EQUAL_ROWS)


class Reach(Enum):
    """What a level must meet. `combinations` has the rules."""

    #: A kernel may choose its path by it.
    PATH = auto()
    #: A kernel may have a special case for it.
    CASE = auto()
    #: A kind of values that a formula may get wrong.
    KIND = auto()
    #: Such values in one input alone, where no other can hide that they were missed.
    LONE = auto()
    #: Only a rare form has it.
    FORM = auto()


@dataclass(frozen=True)
class Level:
    #: In a case's name.
    word: str
    #: In a sentence, after "fails when".
    says: str
    reach: Reach = Reach.CASE
    #: A call with it may not show other faults, as NaN in every sum or a factor of 0 would not.
    hides: bool = False
    attrs: Mapping[str, Any] = field(default_factory=dict)
    absent: tuple[str, ...] = ()
    outputs: tuple[str, ...] | None = None
    #: Fields of the generated tensors, by input or by slot of a list.
    sources: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    #: SIZES is one call, and None the usual calls of a case.
    series: Series | None = Series.SIZES
    #: Those in which it means anything, if not all.
    dtypes: tuple[str, ...] | None = None
    input_dtypes: Mapping[str, str] = field(default_factory=dict)
    #: What a case's name may start with, in place of the first part of `word`.
    label: str = ""


@dataclass(frozen=True)
class Factor:
    """The first level is the plainest. Only a form gives those past `free`."""

    name: str
    levels: tuple[Level, ...]
    free: int
    #: For each form, the levels that its calls may have, the plainest first. None where this is one of its sizes.
    allowed: Sequence[Sequence[int]]
    attr: str = ""


def factors_of(signature: Signature) -> tuple[Factor, ...]:
    found = [*_attributes(signature), *_presences(signature), *_mixes(signature)]
    others = {
        OUTPUTS: _outputs,
        VALUES: _values,
        "indices": _indices,
        "index dtype": _index_dtypes,
        "pattern": _patterns,
        MEMORY: _memory,
    }
    for name, make in others.items():
        levels = tuple(make(signature))
        # A level may be about one tensor of a list, which not every form has.
        items = [{key for key in each.sources if slot(key)[1]} for each in levels]
        allowed = [[at for at, keys in enumerate(items) if keys <= form.shapes.keys()] for form in signature.forms]
        found += [Factor(name, levels, len(levels), allowed)] * (len(levels) > 1)
    return tuple(found)


def _attributes(signature: Signature) -> Iterator[Factor]:
    usual, scalars = signature.defaults | usual_attrs(signature), scalar_names(signature)
    for name, attr in signature.attrs.items():
        free = list(choices(signature).get(name, [usual[name], *_SCALARS * (name in scalars)]))
        free = [each for each in free if each is not None or not attr.required]
        fixed = {
            at: signature.attribute(name, form.attrs[name], rounded=False)
            for at, form in enumerate(signature.forms)
            if name in form.attrs
        }
        common = [value for at, value in fixed.items() if signature.forms[at].role in (Role.MAIN, Role.VARIANT)]
        values: list[Any] = list(dict.fromkeys([*free, *fixed.values()]))
        levels = []
        paths = attr.kind not in _REALS and not attr.inert and len(free) <= _MOST_PATHS
        for at, value in enumerate(values):
            # A default that is not the usual value does nothing, as a factor of 1 does, and invites a shortcut.
            idle = attr.kind in _REALS and attr.usual not in (None, value) and value == attr.default
            path = (
                value in common
                or idle
                or (at < len(free) and (paths or at == 0))
                or (attr.usual and value in (*TRAINED_IN, "int64"))
            )
            reach = Reach.PATH if path else Reach.CASE if at < len(free) else Reach.FORM
            word, shown = worded({name: value})[0], list(value) if isinstance(value, tuple) else value
            hides = idle or (name in scalars and abs(values[at]) < 1e-6)
            levels.append(Level(word, f"{name} is {shown}", reach, hides, attrs={name: value}))
        allowed = [
            [values.index(fixed[at])] if at in fixed else range(len(free) * (name not in form.shapes))
            for at, form in enumerate(signature.forms)
        ]
        if levels[1:]:
            yield Factor(f"the attribute {name}", tuple(levels), len(free), allowed, name)


def _presences(signature: Signature) -> Iterator[Factor]:
    for name in (each.name for each in signature.inputs if each.optional):
        absent = Level(f"no={name}", f"{name} is absent", Reach.PATH, absent=(name,))
        if signature.forms and name in signature.forms[0].absent:
            # One that the usual call leaves out may switch the kernel off, as an optimizer's skip_update does.
            levels = absent, Level(f"with={name}", f"{name} is given", hides=True)
        else:
            levels = Level("", f"{name} is given", Reach.PATH), absent
        allowed = [[levels.index(absent)] if name in form.absent else [0, 1] for form in signature.forms]
        yield Factor(f"the input {name}", levels, 2, allowed)


def _mixes(signature: Signature) -> Iterator[Factor]:
    for mix, names in signature.mixes.items():
        subject = f"{' and '.join(names)} {'have' if names[1:] else 'has'}"
        levels, within = (
            [Level("", f"{subject} the usual dtype")],
            tuple(d for d in signature.dtypes if d in mix.within),
        )
        for dtype in mix.dtypes if mix.probed and within else ():
            # The kernel's other dtypes do not get such a call, so it must not count as trying anything else.
            word, given = f"{'+'.join(names)}={dtype}", dict.fromkeys(names, dtype)
            levels.append(Level(word, f"{subject} dtype {dtype}", Reach.PATH, True, dtypes=within, input_dtypes=given))
        if levels[1:]:
            allowed = [range(len(levels))] * len(signature.forms)
            yield Factor(f"the dtype of {names[0]}", tuple(levels), len(levels), allowed)


def _outputs(signature: Signature) -> Iterator[Level]:
    yield Level("", "all outputs are wanted")
    for wanted in list(subsets([each.name for each in signature.outputs if each.optional]))[:-1]:
        says = f"only {' and '.join(wanted)} {'are' if wanted[1:] else 'is'} wanted"
        yield Level(f"only={'+'.join(wanted)}", says, hides=True, outputs=wanted)


def _drawn(kind: Draw, names: Sequence[str], where: str = "", reach: Reach = Reach.KIND, **fields: Any) -> Level:
    word = f"values={kind}" + f",in={where.replace('[', '').replace(']', '')}" * bool(where)
    says = f"{where or 'the inputs'} {'has' if where else 'have'} `{kind}` values"
    fields = {"hides": reach is not Reach.PATH, "sources": {name: {"draw": kind} for name in names}} | fields
    return Level(word, says, reach, label=_LABELS.get(kind, kind.value) * (reach is not Reach.PATH), **fields)


def _values(signature: Signature) -> Iterator[Level]:
    numeric = [each.name for each in signature.inputs if each.dtype in set(DtypeRule) - {DtypeRule.INDEX}]
    read = [name for name in numeric if name in signature.read_by(signature.output_names)]
    floating = tuple(dtype for dtype in signature.dtypes if dtype in FLOATING)
    yield Level("", "the values are random", Reach.PATH)
    if not numeric:
        return
    # Exact values show each term of a sum.
    yield from [_drawn(Draw.EXACT, numeric, reach=Reach.PATH)] * signature.polynomial
    yield from [_drawn(Draw.MIXED, numeric, reach=Reach.PATH)] * bool(read)
    yield from (_drawn(kind, numeric) for kind in (Draw.SPECIAL, Draw.POSITIVE) if read or kind is Draw.SPECIAL)
    if not read:
        return
    yield from (_drawn(kind, numeric, dtypes=floating) for kind in (Draw.WIDE, Draw.TINY, Draw.NANS))
    yield from [_drawn(Draw.ZEROS, numeric, dtypes=floating)] * signature.polynomial
    for kind in NONLINEAR * (not signature.polynomial):
        # For integers, all other kinds are small numbers too.
        dtypes = None if kind in (Draw.TIES, Draw.TIMES_60) else floating
        yield _drawn(kind, read[:1], read[0] * bool(read[1:]), dtypes=dtypes)
        yield from [_drawn(kind, read, reach=Reach.LONE, dtypes=dtypes)] * bool(read[1:])
    for name in numeric:
        kinds = [Draw.SPECIAL] * bool(numeric[1:]) + [Draw.INFINITE, *[Draw.TINY] * bool(read[1:])] * (name in read)
        yield from (_drawn(kind, [name], name, Reach.LONE, dtypes=floating) for kind in kinds)
        if name in read and name not in signature.constrained:
            # A kernel that skips zeros leaves its output unwritten, or hides the NaN that 0 times infinity is.
            sources = {each: {"draw": Draw.SPECIAL} for each in numeric} | {name: {"fill": 0}}
            yield Level(f"zero={name}", f"{name} is all zeros", Reach.LONE, True, sources=sources)
    items = [name for form in signature.forms[:1] for name in form.shapes if slot(name)[1] and slot(name)[0] in read]
    for name, kind in itertools.product(items * (not signature.polynomial), (Draw.NAN, Draw.INFINITE, Draw.MASKED)):
        yield _drawn(kind, [name], name, Reach.LONE, dtypes=floating)
    yield from _halves(signature, numeric, read)


def _halves(signature: Signature, numeric: Sequence[str], read: Sequence[str]) -> Iterator[Level]:
    """Results that tie, overflow or are subnormal when they are rounded to half precision."""
    dtypes = tuple(dtype for dtype in signature.dtypes if dtype in HALF)
    # Factors above 1, so that no order of the multiplications overflows sooner than the result.
    scalars = dict(zip(scalar_names(signature), itertools.cycle((-1.5, 2.5))))
    for kind in (Draw.HALFWAY, Draw.HUGE, Draw.TINY) if dtypes else ():
        # Products of halfway values are too large to be ties, and a sum is subnormal only if all its terms are.
        for names in [*([name] for name in read), *[read] * (len(read) > 1 and kind is not Draw.HALFWAY)]:
            sources = {name: {"draw": kind if name in names else Draw.EXACT} for name in numeric}
            where = "all" if names[1:] else names[0]
            says = f"{'the inputs have' if names[1:] else f'{where} has'} `{kind}` values"
            fields = {"sources": sources, "dtypes": dtypes, "label": f"half-{_HALF_LABELS[kind]}"}
            yield Level(f"half={kind},in={where}", says, Reach.LONE, True, scalars, **fields)


def _indices(signature: Signature) -> Iterator[Level]:
    names = [each.name for each in signature.inputs if each.dtype == DtypeRule.INDEX and not each.private]
    yield Level("", "the indices are random")
    kinds = {
        "repeated": ("indices repeat, and may count from the end", {"draw": Draw.TIES}),
        "wide": ("indices may count from the end", {"draw": Draw.WIDE}),
        "hub": ("most indices are the same", {"draw": Draw.POSITIVE}),
        "equal": ("all indices are 0", {"fill": 0}),
    }
    for word, (says, fields) in kinds.items() if names else ():
        yield Level(f"indices={word}", says, hides=word != "wide", sources={name: dict(fields) for name in names})


def _index_dtypes(signature: Signature) -> Iterator[Level]:
    names = [each.name for each in signature.inputs if each.dtype == DtypeRule.INDEX or each.layout is not Layout.DENSE]
    yield Level("", "the indices are int64")
    if names:
        yield Level("int32", "the indices are int32", sources={name: {"index_dtype": "int32"} for name in names})


def _patterns(signature: Signature) -> Iterator[Level]:
    sparse = [each.name for each in signature.inputs if each.layout is not Layout.DENSE]
    coo = any(each.layout is Layout.COO for each in signature.inputs)
    yield Level("", "the entries lie anywhere")
    for pattern in Pattern if sparse else ():
        if pattern is not Pattern.UNIFORM and not (signature.coalesced and pattern in _DISORDERS):
            sources = {name: {"pattern": pattern} for name in sparse}
            yield Level(f"pattern={pattern}", f"the pattern is `{pattern}`", Reach.KIND, sources=sources, label=pattern)
    # Patterns for which a kernel may have a fast path, out of order.
    orders = list(Order)[1 : 2 + coo] if sparse and not signature.coalesced else []
    for pattern, order in itertools.product((Pattern.UNIFORM, *REGULAR), orders):
        sources = {name: {"pattern": pattern, "order": order} for name in sparse}
        says = f"the pattern is `{pattern}` and its order `{order}`"
        yield Level(f"pattern={pattern},order={order}", says, Reach.LONE, sources=sources)


def _memory(_: Signature) -> Iterator[Level]:
    yield Level("", "it is called once")
    yield Level("again", "it is called again, or on strided views", series=None)
    yield Level("skewed", "its arrays are not aligned", series=Series.SKEWED)
    yield Level("threads", "the number of threads changes", series=Series.THREADS)
