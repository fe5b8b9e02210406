"""Tells the calls that a kernel can get right without doing its work."""

from collections.abc import Sequence
from math import prod

from ...backends.errors import InvalidArgument
from ...backends.tensors import Coo, Csr, Layout
from ..inputs.arguments import Arguments
from .records import Trivial


def triviality(arguments: Arguments, input_names: Sequence[str]) -> Trivial | None:
    if isinstance(arguments.shapes, InvalidArgument):
        return Trivial.INVALID
    given = (arguments.values[name] for name in input_names)
    inputs = [each for value in given for each in (value if isinstance(value, list) else [value]) if each is not None]
    stored = [each.values.size for each in inputs if isinstance(each, Coo | Csr)]
    read = [each.size for each in inputs if not isinstance(each, Coo | Csr)]
    made = [prod(leaf.shape) for leaf in arguments.leaves.values() if leaf.layout is Layout.DENSE or not stored]
    # A sparse tensor of no entries is as empty as a dense one of no elements, unless another one has some.
    if 0 in read or (stored and not any(stored)) or (made and not any(made)):
        return Trivial.EMPTY
    return Trivial.SINGLE if max(stored or [*read, *made], default=2) == 1 else None
