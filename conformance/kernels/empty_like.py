"""A sparse tensor's structure with newly allocated values."""

from ...backends.dtypes import COMPLEX, HALF, SMALL, WIDE
from ...backends.prototype import Input, Output
from ...backends.tensors import Layout
from ..spec.definition import Spec
from ..spec.forms import Form, Generator, Role
from ..spec.terms import Entries

_MAIN = {Layout.COO: ["m n", "m n | d"], Layout.CSR: ["m n", "b m n"]}
_VARIANTS = {Layout.COO: ["a | b c", *(" ".join("abcdefghi"[:rank]) for rank in range(10))], Layout.CSR: ["1 m n"]}

SPECS = tuple(
    Spec(
        name=f"empty_like_{layout}",
        summary="x's layout, shape and indices, with newly allocated values whose contents are unspecified.",
        inputs=[Input("x", layout)],
        outputs=[Output("out", layout=layout)],
        dtypes=WIDE + SMALL + COMPLEX + HALF,
        check=lambda x: [x.shape],
        reference=lambda x: [Entries(x, None)],
        generator=Generator(
            *(Form({"x": text}) for text in _MAIN[layout]),
            *(Form({"x": text}, role=Role.VARIANT) for text in _VARIANTS[layout]),
        ),
    )
    for layout in (Layout.COO, Layout.CSR)
)
