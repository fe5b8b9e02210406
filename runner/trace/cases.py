"""From the launches in a log to cases, with equal ones merged."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from ...backends.dtypes import DTYPES
from ...backends.errors import InvalidArgument, UsageError
from ...backends.prototype import DtypeRule, Input
from ...backends.prototype import Kind as AttrKind
from ...backends.tensors import Layout
from ...conformance.files.case import Case, DoesNotFit, Generated, Listed, Source
from ...conformance.files.coverage import NO_DTYPE, NO_SPECIFICATION
from ...conformance.inputs.arguments import Binder
from ...conformance.inputs.instances import with_attrs
from ...conformance.inputs.suite import refusals, written_cases
from ...conformance.kernels import SPECS
from ...conformance.spec.signature import Signature
from .log import LOST, Kind, Log, Seen, Slot

# Longer values are left out of a case's name.
_NAMED_CHARACTERS = 24


@dataclass
class Traced:
    #: By the number of each kind that has one. Kinds from several processes may share a case.
    cases: dict[int, Case] = field(default_factory=dict)
    #: Launches by kernel and dtype, in order of the first.
    launched: Counter[tuple[str, str]] = field(default_factory=Counter)
    #: Those that have no case, by kernel, dtype and reason.
    left_out: Counter[tuple[str, str, str]] = field(default_factory=Counter)

    @property
    def distinct(self) -> list[Case]:
        return list(dict.fromkeys(self.cases.values()))


def traced(log: Log) -> Traced:
    found, merged = Traced(), dict[str, tuple[Case, list[Kind]]]()
    for kind in log.kinds.values():
        name, dtype = _kernel_of(kind), _dtype_of(kind)
        found.launched[name, dtype] += log.count(kind)
        try:
            case = _case(name, dtype, kind)
            merged.setdefault(repr(case), (case, []))[1].append(kind)
        except UsageError as error:
            # A kernel that the user loaded is one that they want judged.
            reason = str(error) if kind.library is None else f"from --load, but {error}"
            found.left_out[name, dtype, reason] += log.count(kind)
    names = Counter[tuple[str, str]]()
    for case, kinds in merged.values():
        case = _named(case)
        names[case.kernel, case.name] += 1
        # The end of a name is what lists of known failures match.
        ordinal = str(n) if (n := names[case.kernel, case.name]) > 1 else ""
        case = replace(case, name=f"traced{ordinal}-{case.name}", count=sum(map(log.count, kinds)))
        found.cases |= {kind.kind: case for kind in kinds}
    return found


def _kernel_of(kind: Kind) -> str:
    """`add_raw` is `add` with an axis."""
    if kind.relu:
        return f"{kind.kernel}_with_relu"
    if fused := _fused_beyond(kind):
        return f"{kind.kernel}_with_{fused}"
    plain = kind.kernel.removesuffix("_raw")
    return plain if plain in SPECS and _fits(SPECS[plain].signature, kind) else kind.kernel


def _fused_beyond(kind: Kind) -> str:
    """What oneDNN was told to do as well, where the kernel's attributes cannot say it."""
    attrs, activation = SPECS[kind.kernel].prototype.attrs if kind.kernel in SPECS else {}, _activation(kind)
    said = "fuse_activation" in attrs or ("activation_type" in attrs and activation in attrs["activation_type"].probes)
    scaled = kind.context.get("scale") and "fused_output_scale" not in attrs
    found = [activation * (not said), "scale" * bool(scaled), "reshape" * bool(kind.context.get("reshape"))]
    return "_".join(filter(None, found))


def _activation(kind: Kind) -> str:
    return kind.context.get("fuse_activation", "").removesuffix("_erf")


def _fits(signature: Signature, kind: Kind) -> bool:
    return (
        kind.inputs is not None
        and len(kind.inputs) == len(signature.inputs)
        and len(kind.attrs) <= len(signature.attrs)
        and len(kind.wanted) >= len(signature.outputs)
    )


def _dtype_of(kind: Kind) -> str:
    """A kernel that is registered for all dtypes at once has its first input's."""
    tensors = (each for slot in kind.inputs or () for each in slot if each)
    return kind.dtype or next(((each.parts[-1] if each.parts else each).dtype or "" for each in tensors), "")


def _case(name: str, dtype: str, kind: Kind) -> Case:
    """Raises UsageError with the reason why there can be none."""
    if name not in SPECS:
        raise UsageError(NO_SPECIFICATION)
    spec = SPECS[name]
    signature = spec.signature
    if not _fits(signature, kind):
        raise UsageError("registered with another signature than the specified one")
    if dtype not in signature.dtypes:
        raise UsageError(NO_DTYPE + dtype)
    inputs = {each.name: _source(each, slot) for each, slot in zip(signature.inputs, kind.inputs or (), strict=True)}
    attrs = dict(_attributes(signature, kind))
    wanted = tuple(each for each, wants in zip(signature.output_names, kind.wanted, strict=False) if wants)
    case = Case(
        name,
        "",
        {key: source for key, source in inputs.items() if source},
        signature.in_elements(
            {key: value for key, value in attrs.items() if value is not LOST}, DTYPES[dtype].itemsize
        ),
        None if wanted == signature.output_names else signature.wanted(wanted),
        backends=refusals(written_cases(signature, {})),
        dtypes=(dtype,),
        unrecovered=tuple(key for key, value in attrs.items() if value is LOST),
        input_dtypes=dict(_input_dtypes(signature, dtype, kind)),
    )
    return case if case.unrecovered else _valid(case, dtype)


def _input_dtypes(signature: Signature, dtype: str, kind: Kind) -> Iterator[tuple[str, str]]:
    for each, slot in zip(signature.inputs, kind.inputs or (), strict=True):
        for seen in filter(None, slot):
            if each.mix and seen.plain and seen.dtype and each.mix.allows(seen.dtype, dtype):
                yield each.name, seen.dtype


def _source(each: Input, slot: Slot) -> Source:
    tensors = [seen for seen in slot if seen]
    if not each.listed and tensors and tensors[0].blank:
        return None if each.optional else Generated()
    if not all(seen.plain for seen in tensors):
        raise UsageError(f"its {each.name} is a kind of tensor that cases do not have")
    made = [_generated(seen, each) for seen in tensors]
    return (Listed(tuple(made)) if each.listed else made[0]) if made else None


def _generated(seen: Seen, each: Input) -> Generated:
    shape = tuple(seen.shape)
    if not seen.parts:
        kept = seen.dtype == "int32" or (seen.dtype == "bool" and each.dtype == DtypeRule.INDEX)
        return Generated(shape, index_dtype=str(seen.dtype) if kept else "int64")
    indices, values = seen.parts[0], seen.parts[-1]
    nnz, *dense = values.shape or (0,)
    return Generated(
        shape, nnz=nnz, index_dtype=indices.dtype or "int64", dense_dims=len(dense) * (each.layout is Layout.COO)
    )


def _attributes(signature: Signature, kind: Kind) -> Iterator[tuple[str, Any]]:
    """A registration that lacks the last attributes means their defaults."""
    for (name, attr), value in zip(signature.attrs.items(), kind.attrs, strict=False):
        items = value if isinstance(value, list) else [value]
        if LOST in items or (not attr.imaginary and complex in map(type, items)):
            yield name, LOST
        elif kind.onednn and value == "NHWC":
            # Whatever the attribute says, Paddle gives oneDNN's kernels their tensors with the channels first.
            yield name, "NCHW"
        elif name == "activation_type" and _activation(kind):
            yield name, _activation(kind)
        elif not attr.chooses:
            taken = signature.attribute(name, value)
            # The shortest decimal that rounds to the same float32.
            yield name, float(str(np.float32(taken))) if attr.kind is AttrKind.FLOAT else value
    for name in (name for name, attr in signature.attrs.items() if attr.in_context and name in kind.context):
        yield name, float(str(np.float32(kind.context[name])))
    for name, attr in ((name, attr) for name, attr in signature.attrs.items() if attr.describes):
        shapes = kind.shapes[signature.output_names.index(attr.describes)]
        # An output that is not wanted has no shape, and any will do.
        yield name, len(shapes) if attr.kind is AttrKind.INT else [] if shapes[0] == LOST else list(shapes[0])


def _valid(case: Case, dtype: str) -> Case:
    """With what follows from another input's indices left to be fitted to the generated ones."""
    spec = SPECS[case.kernel]
    try:
        if fitted := Binder(spec, case, dtype, 0).fitted():
            case = replace(case, inputs={key: Generated() if key in fitted else v for key, v in case.inputs.items()})
        made = Binder(spec, case, dtype, 0).shapes()
    except (InvalidArgument, DoesNotFit) as error:
        raise UsageError(f"outside its specification: {error}") from None
    wanted = tuple(name for name in case.outputs or made if name in made)
    return replace(case, outputs=None if len(wanted) == len(made) else wanted)


def _named(case: Case) -> Case:
    """As generated cases are named, so that known failures cover both."""
    signature = SPECS[case.kernel].signature
    sources = (each for source in case.inputs.values() for each in getattr(source, "items", [source]))
    shapes = [each.shape for each in sources if each.shape is not None] or [case.attrs.get("shape", ())]
    words = "+".join(list(dict.fromkeys("x".join(map(str, shape)) or "0d" for shape in shapes))[:2])
    attrs = {key: value for key, value in case.attrs.items() if case.inputs or key != "shape"}
    name = with_attrs(Case(case.kernel, words), _changed(signature, attrs)).name
    for dtype in dict.fromkeys(case.input_dtypes.values()):
        name += f",{'+'.join(key for key, own in case.input_dtypes.items() if own == dtype)}={dtype}"
    usually = signature.forms[0].absent
    absent = [each.name for each in signature.inputs if each.name not in case.inputs and each.name not in usually]
    marks = {"no": absent, "only": case.outputs}
    return replace(case, name=name + "".join(f",{mark}={'+'.join(names)}" for mark, names in marks.items() if names))


def _changed(signature: Signature, attrs: Mapping[str, Any]) -> dict[str, Any]:
    changed = {}
    for name, value in attrs.items():
        default = signature.attrs[name].default
        if default is None or signature.attribute(name, value) != signature.attribute(name, default):
            changed[name] = tuple(value) if isinstance(value, list) else f"{value:g}" if type(value) is float else value
    return {name: v for name, v in changed.items() if v is not None and len(str(v)) <= _NAMED_CHARACTERS}
