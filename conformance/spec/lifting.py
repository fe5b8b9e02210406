"""A pointwise kernel on the stored values of sparse tensors."""

from collections.abc import Mapping
from dataclasses import replace
from functools import wraps
from typing import Any

from ...backends.dtypes import HALF
from ...backends.prototype import Kind
from ...backends.tensors import Coo, Csr, Layout
from ..claims.entries import Entries
from ..numerics.values import value
from .definition import Definition
from .families import Family, Pointwise
from .forms import sparse_forms
from .lineage import Lineage

_NOTE = "It is applied to the stored values of coalesced tensors with one pattern, which the output keeps."


def on_values(dense: Definition, layout: Layout, dtypes: tuple[str, ...], of: Definition | None = None) -> Definition:
    """relu as relu_csr. A gradient is lifted with the sparse kernel that it is `of`, and has PHI's argument names.

    Every real attribute of a sparse kernel is a `float`.
    """
    names = dict(zip(dense.prototype.input_names, ("x_or_out", "dout") if of else ("x",), strict=True))
    output = replace(dense.prototype.outputs[0], name="dx" if of else "out", layout=layout, reads=None)
    wide = {name: each for name, each in dense.prototype.attrs.items() if each.kind in (Kind.DOUBLE, Kind.SCALAR)}

    def renamed(mapping: Mapping[str, str]) -> dict[str, str]:
        return {old: names.get(new, new) for old, new in mapping.items()}

    @wraps(dense.reference)
    def reference(**arguments: Any) -> Entries:
        like: Coo | Csr = arguments[own.input_names[0]]
        values = {old: arguments.pop(new).values for old, new in names.items()}
        values |= arguments | {name: value(arguments[name]) for name in wide}
        [result] = Pointwise().evaluate(lambda each: [dense.reference(**each)], values, [like.values.shape])
        return Entries(like, result)

    own = replace(
        dense.prototype,
        name=f"{of.name}_grad" if of else f"{dense.name}_{layout}",
        summary=f"{dense.prototype.summary}\n{_NOTE}",
        inputs=tuple(replace(each, name=names[each.name], layout=layout) for each in dense.prototype.inputs),
        attrs={**dense.prototype.attrs, **{name: replace(each, kind=Kind.FLOAT) for name, each in wide.items()}},
        outputs=(replace(output, like=output.like and names[output.like]),),
        dtypes=tuple(dict.fromkeys(dtypes + HALF)),
        native=dtypes,
    )
    family, link = Family(lambda: {}, *sparse_forms(layout)), dense.gradient
    return replace(
        dense,
        prototype=own,
        reference=reference,
        lineage=Lineage(family, own, own, {name: name for name in (*own.input_names, *own.output_names)}),
        gradient=link
        and of
        and replace(link, of=of, names=renamed(link.names), upstream=renamed(link.upstream), targets={"dx": "x"}),
        domains={names[name]: domain for name, domain in dense.domains.items()},
        saved={names[name]: replace(each, names=renamed(each.names)) for name, each in dense.saved.items()},
        coalesced=True,
        one_pattern=True,
    )
