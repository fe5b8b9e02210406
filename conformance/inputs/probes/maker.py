"""What all probes of a kernel start from: its forms, at a few standard sizes."""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from typing import Any

from ....backends.dtypes import FLOATING
from ....backends.prototype import DtypeRule
from ....backends.tensors import Layout
from ....cases import SUITES
from ...files.case import Case, Pattern, Series, Sweep
from ...files.yamlfile import read_documents
from ...spec.forms import Form, Role
from ...spec.signature import Signature
from ..instances import instance, with_attrs


@cache
def _core() -> list[str]:
    return read_documents(SUITES / "core.yaml")[0]["kernels"]


def once(form: Form, case: Case) -> Case:
    """The case with one call only."""
    return replace(case, series=Series.SIZES, sweep=Sweep(form, [{}], {}, {}))


class Maker:
    def __init__(self, signature: Signature) -> None:
        self.signature = signature
        self.main = [form for form in signature.forms if form.role is Role.MAIN]
        self.variants = [form for form in signature.forms if form.role is Role.VARIANT]
        self.sparse = [each.name for each in signature.inputs if each.layout is not Layout.DENSE]
        plain = (each.name for each in signature.inputs if each.dtype in set(DtypeRule) - {DtypeRule.INDEX})
        self.numeric = list(plain)
        self.floating = tuple(dtype for dtype in signature.dtypes if dtype in FLOATING)
        # A kernel with no dense input is taken to move its values, so its dtypes differ only in their size.
        self.computes = len(self.sparse) < len(signature.inputs) or not signature.polynomial
        self.leading = self.main[: 2 if self.computes else 1]
        #: The kernels of `core` keep some probes that sweeps cover too, since users' known failures name them.
        self.core = signature.name in _core()

    def case(self, form: Form, sizes: Mapping[str, int], label: str, each: bool = False, **source: Any) -> Case:
        return instance(self.signature, form, sizes, label, not each, **source)

    def series(
        self,
        series: Series,
        form: Form,
        label: str,
        sizes: Mapping[str, int],
        points: Sequence[Mapping[str, int]] = ({},),
        each: bool = False,
        **source: Any,
    ) -> Case:
        """A case of many calls, named after its form. Its own arguments are those at `sizes`."""
        extents = (form.extents(name) for name in form.shapes)
        shapes = dict.fromkeys("x".join(map("".join, each)) or "0d" for each in extents)
        case = replace(self.case(form, sizes, label, each, **source), name=f"{label}-{'+'.join(shapes)}")
        return replace(with_attrs(case, form.attrs), series=series, sweep=Sweep(form, points, sizes, source))

    def brief(self, form: Form, case: Case) -> Case:
        """Outside `core`, the case with one call only."""
        return case if self.core else once(form, case)

    def sized(self, form: Form, extents: Sequence[int]) -> dict[str, int]:
        return dict(zip(form.symbols, itertools.chain(extents, itertools.repeat(2)), strict=False))

    def medium(self, form: Form) -> dict[str, int]:
        return self.sized(form, (19, 37) if len(form.symbols) < 3 else (7, 11, 5, 3))

    def roomy(self, form: Form) -> dict[str, int]:
        """Outputs too large for the allocator's caches of small blocks, where a right value may be left by luck."""
        return self.sized(form, (101, 97) if len(form.symbols) < 3 else (41, 37, 19))

    def ample(self, form: Form) -> dict[str, int]:
        """Enough elements to meet every edge."""
        return self.medium(form) if form.symbols[1:] else self.sized(form, [1031])

    def allows(self, pattern: Pattern) -> bool:
        disorders = (Pattern.SHUFFLED, Pattern.REPEATED, Pattern.REPEATED_SORTED)
        return not (self.signature.coalesced and pattern in disorders)
