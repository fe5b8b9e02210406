"""One call of a design, the case that it makes, and whether the specification takes it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from math import prod
from typing import Any

from ....backends.errors import InvalidArgument, UsageError
from ....backends.tensors import Coo, Csr, Layout, arrays_of
from ...files.case import Case, DoesNotFit, Generated, Listed, Source, Sweep
from ...spec.definition import Definition
from ...spec.forms import SMALL_EXTENTS, Form, slot
from ...spec.signature import Signature
from ..arguments import Binder
from ..instances import instance, usual_dtype, worded
from .factors import TRAINED_IN, Factor, Level

#: Among a call's sizes, the entries of each sparse input, as far as it has cells for them.
NNZ = "nnz"
#: An extent past the tiles, blocks and unrolled loops that are in common use.
LONG = 4097
# What one more tensor of a list costs, in elements.
_A_TENSOR = 500


@dataclass(frozen=True)
class Call:
    #: Its place among the signature's forms.
    form: int
    #: By symbol. One that is left out is small.
    sizes: Mapping[str, int] = field(default_factory=dict)
    #: By factor. One that is left out has the plainest level that the form allows.
    levels: Mapping[str, int] = field(default_factory=dict)
    #: Only the tuned dtypes need it.
    tuned: bool = False
    #: Values that no level has, which a search has found.
    attrs: Mapping[str, Any] = field(default_factory=dict)


def tuned_dtypes(signature: Signature) -> tuple[str, ...]:
    """Those for which kernels have the most paths: the ones that models train in, or else index and mask with."""
    found = (
        tuple(each for each in signature.dtypes if each in names) for names in (TRAINED_IN, ("int32", "int64", "bool"))
    )
    return next(filter(None, found), signature.dtypes)


def levels_of(call: Call, factors: Sequence[Factor]) -> dict[str, Level]:
    allowed = ((factor, factor.allowed[call.form]) for factor in factors)
    return {factor.name: factor.levels[call.levels.get(factor.name, ats[0])] for factor, ats in allowed if ats}


def case_of(signature: Signature, factors: Sequence[Factor], call: Call) -> Case:
    """Its name has its shapes, and each level that is not the plainest."""
    form = signature.forms[call.form]
    sizes = {symbol: size for symbol, size in call.sizes.items() if symbol != NNZ}
    entries = {NNZ: call.sizes[NNZ]} if NNZ in call.sizes else {}
    levels, label = levels_of(call, factors), _label(form, call.sizes)
    # A name starts with what is most unusual: an empty or long extent, and then the values or the pattern.
    unusual = 0 in call.sizes.values() or max(sizes.values(), default=0) >= LONG
    named = None if unusual else next((each for each in levels.values() if each.label), None)
    case = instance(signature, form, sizes, named.label if named else label, **entries)
    words = [case.name, *worded({name: case.attrs[name] for name in list(form.shapes)[2:] if name in signature.attrs})]
    stored = [each.nnz for each in case.inputs.values() if isinstance(each, Generated) and each.nnz is not None]
    words += [f"nnz={max(stored)}"] if entries and stored else []
    inputs, attrs, fields = dict(case.inputs), dict(case.attrs), {}
    for factor in (factor for factor in factors if factor.name in levels):
        level = levels[factor.name]
        word = level.word.partition(",")[2] if level is named else level.word
        words += [word] * (level is not factor.levels[factor.allowed[call.form][0]])
        attrs |= level.attrs
        inputs |= dict.fromkeys(level.absent)
        for name, changes in level.sources.items():
            inputs[slot(name)[0]] = _changed(inputs[slot(name)[0]], slot(name)[1], changes)
        fields |= {} if level.outputs is None else {"outputs": level.outputs}
        fields["input_dtypes"] = {**fields.get("input_dtypes", {}), **level.input_dtypes}
        if level.dtypes is not None:
            fields["dtypes"] = tuple(each for each in level.dtypes if each in fields.get("dtypes", [each]))
    attrs |= call.attrs
    if call.tuned:
        fields["dtypes"] = tuple(each for each in tuned_dtypes(signature) if each in fields.get("dtypes", [each]))
    series = list(levels.values())[-1].series
    sweep = series and Sweep(form, [{}], {}, {})
    name = ",".join(filter(None, words))
    return replace(case, name=name, inputs=inputs, attrs=attrs, series=series, sweep=sweep, **fields)


def in_form(signature: Signature, factors: Sequence[Factor], call: Call, at: int) -> Call:
    """The call in another form. Each tensor keeps its last extents, and its first axis takes any that are left."""
    form, sizes = signature.forms[at], {}
    for name, outline in signature.forms[call.form].outlines(call.sizes).items():
        extents, shape = form.extents(name) if name in form.shapes else [], list(map(abs, outline.shape))
        lead = max(len(shape) - len(extents) + 1, 0)
        shape = [*[1] * (len(extents) - len(shape)), *[prod(shape[:lead])] * bool(lead), *shape[lead:]]
        for extent, size in zip(extents, shape, strict=False):
            symbols = [each for each in extent if each.isidentifier()]
            known = prod(sizes.get(each, 1) if each in symbols else abs(int(each)) for each in extent)
            for symbol in (each for each in reversed(symbols) if each not in sizes):
                sizes[symbol], size = -(-size // max(known, 1)), 1
    sizes = {symbol: sizes.get(symbol, SMALL_EXTENTS[0]) for symbol in form.symbols}
    allowed = {factor.name: factor.allowed[at] for factor in factors}
    levels = {name: level for name, level in call.levels.items() if level in allowed[name]}
    return Call(at, sizes | {name: call.sizes[name] for name in call.sizes if name == NNZ}, levels, attrs=call.attrs)


def _label(form: Form, sizes: Mapping[str, int]) -> str:
    """`shape` is a form at its small extents, `tile` one of whole vectors, and `tail` any other."""
    extents = {symbol: sizes[symbol] for symbol in form.symbols if symbol in sizes}
    if 0 in extents.values():
        return "empty"
    if sizes.get(NNZ) == 0:
        return "nnz-0"
    if form.outlines(extents) == form.outlines({}):
        return "shape"
    return "tail" if len(extents) < len(form.symbols) or any(size % 8 for size in extents.values()) else "tile"


def _changed(source: Source, place: str, changes: Mapping[str, Any]) -> Source:
    if isinstance(source, Listed):
        items = enumerate(source.items)
        return Listed(tuple(replace(each, **changes) if place in ("", f"[{at}]") else each for at, each in items))
    return source and replace(source, **changes)


@dataclass(frozen=True)
class Bulk:
    """How large a valid call is."""

    #: The elements of each dense tensor, outputs included.
    dense: tuple[int, ...]
    #: Those of the largest, or the work of the call if that costs more.
    elements: int


def bulk_of(spec: Definition, case: Case) -> Bulk | None:
    """None if the specification refuses the case, or if it makes none of the outputs that are wanted."""
    few = {
        name: replace(each, nnz=min(each.nnz, 3)) if isinstance(each, Generated) and each.nnz else each
        for name, each in case.inputs.items()
    }
    try:
        plain = replace(case, inputs=few, input_dtypes={})
        arguments = Binder(spec, plain, usual_dtype(spec.signature.dtypes), 0).outlined()
        shapes = spec.validate(arguments)
    except (InvalidArgument, UsageError, DoesNotFit):
        return None
    if not any(name in shapes for name in spec.signature.wanted(case.outputs)):
        return None
    given = (arguments[name] for name in spec.signature.input_names if arguments[name] is not None)
    dense = [array.size for each in given if not isinstance(each, Coo | Csr) for array in arrays_of(each).values()]
    for each in (each for each in spec.signature.outputs if each.name in shapes and each.layout is Layout.DENSE):
        dense += map(prod, shapes[each.name] if each.listed else [shapes[each.name]])
    return Bulk(tuple(dense), max([*dense, len(dense) * _A_TENSOR // 4, spec.lineage.work(arguments)]))
