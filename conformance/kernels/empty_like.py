"""A sparse tensor's structure with newly allocated values."""

from ..language import *
from .registered import SMALL, WIDE

_MAIN = {Layout.COO: ["m n", "m n | d"], Layout.CSR: ["m n", "b m n"]}
_VARIANTS = {Layout.COO: ["a | b c", *(" ".join("abcdefghi"[:rank]) for rank in range(10))], Layout.CSR: ["1 m n"]}


def _specified(layout: Layout) -> Definition:
    forms = [Form({"x": text}) for text in _MAIN[layout]]
    forms += [Form({"x": text}, role=Role.CORNER) for text in _VARIANTS[layout]]
    family = Family(lambda x: x.shape, *forms)

    @kernel(family, WIDE + SMALL + COMPLEX, name=f"empty_like_{layout}", polynomial=True, x=layout, out=layout)
    def empty_like(x: Coo) -> Entries:
        """x's layout, shape and indices, with newly allocated values whose contents are unspecified."""
        return Entries(x, None)

    return empty_like


EMPTY_LIKE = [_specified(Layout.COO), _specified(Layout.CSR)]
