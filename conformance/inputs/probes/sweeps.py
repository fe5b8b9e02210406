"""Probes that give a pointwise kernel of one input every value of a dtype."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ....backends.dtypes import FLOAT8, HALF
from ....backends.prototype import DtypeRule, Kind
from ....backends.tensors import Layout
from ...files.bits import CHUNK, Bits
from ...files.case import Case
from ...spec.signature import Signature
from ..instances import with_attrs
from ..modes import choices, singles
from .maker import Maker

ALL_VALUES, EXHAUSTIVE = "all-values", "exhaustive"
_MODAL = (Kind.BOOL, Kind.STRING, Kind.DTYPE)


def sweepable(signature: Signature, dtype: str) -> bool:
    if not signature.pointwise or len(signature.inputs) != 1 or "float" not in dtype:
        return False
    return signature.inputs[0].layout is Layout.DENSE and signature.inputs[0].dtype == DtypeRule.KERNEL


def is_chunk(case: Case) -> bool:
    return any(isinstance(source, Bits) and source.first is not None for source in case.inputs.values())


def _modes(maker: Maker, dtypes: Sequence[str]) -> list[Case]:
    """The default attributes, and then each other value of a bool, string or dtype. A name lacks its label."""
    signature, attrs = maker.signature, maker.signature.attrs
    dtypes = tuple(dtype for dtype in dtypes if dtype in signature.dtypes and sweepable(signature, dtype))
    if not dtypes:
        return []
    usual = {name: values[0] for name, values in choices(signature).items()}
    usual |= maker.case(maker.main[0], {}, "").attrs
    needed = {name: value for name, value in usual.items() if attrs[name].default is None}
    case = Case(signature.name, "", {signature.input_names[0]: Bits()}, needed, dtypes=dtypes, generated=True)
    fixed = [name for name, attr in attrs.items() if attr.inert or attr.kind not in _MODAL]
    return [case, *(with_attrs(case, mode) for mode in singles(signature, fixed))]


def all_values(maker: Maker) -> Iterator[Case]:
    return (replace(case, name=ALL_VALUES + case.name) for case in _modes(maker, HALF + FLOAT8))


def exhaustive(signature: Signature, globs: Sequence[str], asked: bool) -> Iterator[Case]:
    """float32 in chunks, each named for its first pattern, if they are `asked` for or one of `globs` names them.

    A sweep takes minutes, so only a glob that sets an attribute reaches the other modes.
    """
    if asked or any(glob.startswith(EXHAUSTIVE) for glob in globs):
        modes = _modes(Maker(signature), ("float32",))
        for case in modes if any("=" in glob for glob in globs) else modes[:1]:
            for first in range(0, 1 << 32, CHUNK):
                inputs = dict.fromkeys(case.inputs, Bits(first))
                yield replace(case, name=f"{EXHAUSTIVE}-{first:08x}{case.name}", inputs=inputs)


def over_all_values(case: Case, signature: Signature, dtypes: Sequence[str]) -> Case:
    """The case with its input swept, if the kernel and these dtypes allow that."""
    swept = all(sweepable(signature, dtype) for dtype in dtypes)
    return replace(case, inputs={signature.input_names[0]: Bits()}) if swept else case
