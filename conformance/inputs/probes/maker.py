"""What the plain calls and the series of a kernel start from: its forms, at a few standard sizes."""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import replace
from math import prod
from typing import Any

from ....backends.tensors import Layout
from ...files.case import Case, Series, Sweep
from ...spec.forms import Form, Role
from ...spec.signature import Signature
from ..design.calls import tuned_dtypes
from ..instances import instance, usual_dtype, with_attrs

# The elements of a tensor in a series, where the family has chosen its own large calls or has square matrices.
_BESIDE_CHOSEN = 1 << 16


class Maker:
    def __init__(self, signature: Signature) -> None:
        self.signature = signature
        self.main = [form for form in signature.forms if form.role is Role.MAIN]
        self.variants = [form for form in signature.forms if form.role is Role.VARIANT]
        self.sparse = [each.name for each in signature.inputs if each.layout is not Layout.DENSE]
        # A kernel with no dense input is taken to move its values, and to have one way of doing so.
        computes = len(self.sparse) < len(signature.inputs) or not signature.polynomial
        self.leading = self.main[: 2 if computes else 1]
        #: The first form whose inputs all have one shape, for which a kernel that broadcasts has a path of its own.
        self.alike = [form for form in self.main if len(form.shapes) > 1 and len(set(form.shapes.values())) == 1][:1]
        #: The first form of a higher rank than the first, which a kernel may take as a batch.
        self.batched = [form for form in self.main if form.rank > self.main[0].rank][:1]

    def tiered(self, form: Form, case: Case) -> Case:
        """Every dtype gets each series in the first form and in `alike`, and the tuned ones in the others too."""
        return case if form in (self.main[0], *self.alike) else replace(case, dtypes=tuned_dtypes(self.signature))

    def once(self, case: Case) -> Case:
        """For a call of a million elements, which costs as much as a hundred others."""
        return replace(case, dtypes=(usual_dtype(self.signature.dtypes),))

    def case(self, form: Form, sizes: Mapping[str, int], label: str, **source: Any) -> Case:
        return instance(self.signature, form, sizes, label, **source)

    def series(
        self,
        series: Series,
        form: Form,
        label: str,
        sizes: Mapping[str, int],
        points: Sequence[Mapping[str, int]] = ({},),
        **source: Any,
    ) -> Case:
        """A case of many calls, named after its form. Its own arguments are those at `sizes`."""
        extents = (form.extents(name) for name in form.shapes)
        shapes = dict.fromkeys("x".join(map("".join, each)) or "0d" for each in extents)
        case = replace(self.case(form, sizes, label, **source), name=f"{label}-{'+'.join(shapes)}")
        sweep = Sweep(form, points, sizes, source)
        return self.tiered(form, replace(with_attrs(case, form.attrs), series=series, sweep=sweep))

    def sized(self, form: Form, extents: Sequence[int]) -> dict[str, int]:
        sizes = dict(zip(form.symbols, itertools.chain(extents, itertools.repeat(2)), strict=False))
        # A square matrix grows twice with its symbol.
        inputs = (form.extents(name) for name in self.signature.input_names if name in form.shapes)
        square = any(len(each) in (2, 3) and each[-1] == each[-2] and each[-1][0] in sizes for each in inputs)
        while (self.signature.chosen or square) and max(sizes.values(), default=0) > 2:
            if max(prod(each.shape) for each in form.outlines(sizes).values()) <= _BESIDE_CHOSEN:
                break
            longest = max(sizes, key=sizes.__getitem__)
            sizes[longest] //= 2
        return sizes

    def medium(self, form: Form) -> dict[str, int]:
        return self.sized(form, (19, 37) if len(form.symbols) < 3 else (7, 11, 5, 3))

    def roomy(self, form: Form) -> dict[str, int]:
        """Outputs too large for the allocator's caches of small blocks, where a right value may be left by luck."""
        return self.sized(form, (101, 97) if len(form.symbols) < 3 else (41, 37, 19))

    def ample(self, form: Form) -> dict[str, int]:
        """Enough elements to meet every edge."""
        return self.medium(form) if form.symbols[1:] else self.sized(form, [1031])
