"""A kernel's valid cases, as Hypothesis draws them for `fuzz`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from math import prod

from hypothesis import strategies as st

from ...backends.prototype import DtypeRule
from ...backends.tensors import Layout
from ..files.case import Case, Draw, Generated, Pattern
from ..spec.forms import Form, Role
from ..spec.signature import Signature
from .draws import NONLINEAR
from .instances import instance, redrawn, scalar_names, subsets
from .modes import choices

# The product of a case's extents, and the most that one may be: 2^14 + 1.
_ELEMENTS, _EXTENT_BITS = 1 << 18, 14
_SCALARS = (1.0, 0.0, -1.0, 2.0, 0.5, -1.5, 0.3, 1e-3, 37.0)


@dataclass(frozen=True)
class Drawn:
    """A case, and what a shrinker needs to make it again at other sizes."""

    case: Case
    form: Form
    sizes: Mapping[str, int]


@st.composite
def _sizes(draw: st.DrawFn, form: Form) -> dict[str, int]:
    symbols, sizes, room = form.symbols, {}, _ELEMENTS
    start = draw(st.integers(0, max(len(symbols) - 1, 0)))
    for symbol in symbols[start:] + symbols[:start]:
        bits = draw(st.integers(0, _EXTENT_BITS if len(symbols) < 5 else 3))
        top = min(2**bits + 1, room)
        # Counted down from the top too, since faults gather round powers of two.
        extent = draw(st.integers(0, top))
        sizes[symbol] = max(0, top - extent % 3) if draw(st.booleans()) else extent
        room //= max(sizes[symbol], 1)
    return sizes


@st.composite
def cases(draw: st.DrawFn, signature: Signature, dtypes: Sequence[str]) -> Drawn:
    """Each choice shrinks toward the plainest: the first form, small extents, random values, all outputs."""
    dtype = draw(st.sampled_from(sorted(dtypes, key=lambda name: name != "float32")))
    main = [form for form in signature.forms if form.role is Role.MAIN]
    form = draw(st.sampled_from(main * (1 + len(signature.forms) // len(main)) + list(signature.forms)))
    sizes = draw(_sizes(form))
    case = instance(signature, form, sizes, "fuzz")
    kinds = [each for each in Draw if not (signature.polynomial and each in NONLINEAR)]
    kind = draw(st.sampled_from([Draw.RANDOM, *kinds]))
    index_dtype = draw(st.sampled_from(["int64", "int32"]))
    inputs = {}
    for each in signature.inputs:
        source = redrawn(case.inputs[each.name], draw=kind if draw(st.booleans()) else Draw.RANDOM)
        if each.dtype == DtypeRule.INDEX:
            source = redrawn(source, index_dtype=index_dtype)
        if each.layout is not Layout.DENSE and isinstance(source, Generated) and source.shape is not None:
            cells = prod(source.shape[: len(source.shape) - source.dense_dims])
            nnz = draw(st.integers(0, min(cells, 2 ** draw(st.integers(0, _EXTENT_BITS)) + 1)))
            source = replace(source, nnz=nnz, pattern=draw(st.sampled_from(list(Pattern))), index_dtype=index_dtype)
        inputs[each.name] = None if each.optional and draw(st.booleans()) else source
    scalars = {name: draw(st.sampled_from(_SCALARS)) for name in scalar_names(signature)}
    scalars |= {name: draw(st.sampled_from(values)) for name, values in choices(signature, form.attrs).items()}
    attrs = {name: value for name, value in {**case.attrs, **scalars}.items() if value != signature.defaults[name]}
    outputs = draw(
        st.sampled_from([None, *list(subsets([each.name for each in signature.outputs if each.optional]))[:-1]])
    )
    # A case's values follow from its name.
    name = f"fuzz-{draw(st.integers(0, 999))}"
    case = replace(case, name=name, inputs=inputs, attrs=attrs, outputs=outputs, dtypes=(dtype,), generated=False)
    return Drawn(case, form, sizes)
