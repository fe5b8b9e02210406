"""Sparse reshape, in which each entry keeps its row-major position, and its gradient."""

from collections.abc import Mapping
from math import prod
from typing import Any

from ..language import *
from .registered import SMALL, WIDE


def _check(source: Coo | Csr, shape: Shape) -> Shape:
    dense = source.shape[source.sparse_dims :]
    sparse = shape[: len(shape) - len(dense)]
    if prod(shape) != prod(source.shape):
        raise InvalidArgument(f"shape {list(shape)} cannot hold the cells of {list(source.shape)}")
    if sparse + dense != shape or (0 in dense and prod(sparse) != prod(source.shape[: source.sparse_dims])):
        raise InvalidArgument(f"shape {list(shape)} changes the dense dims {list(dense)}")
    if len(shape) > MAX_RANK or (isinstance(source, Csr) and len(shape) not in (2, 3)):
        raise InvalidArgument(f"a {source.layout.upper()} result cannot have rank {len(shape)}")
    if max(sparse, default=0) >= 1 << 8 * source.index_dtype.itemsize - 1:
        raise InvalidArgument(f"shape {list(shape)} has an extent past what {source.index_dtype} indices hold")
    return shape


def _moved(source: Coo | Csr, shape: Shape) -> Entries:
    at = positions(source)
    moved = assemble(source.layout, at, source.values.array, shape, source.index_dtype)
    return Entries(moved, verbatim(moved.values), ordered=False, shuffled=bool((at[1:] < at[:-1]).any()))


def _another(outline: Outline) -> Outline:
    """Another shape of the same cells, with few more rows, since CSR pays for each."""
    split = len(outline.shape) - outline.dense_dims
    sparse, dense = outline.shape[:split] or (1,), outline.shape[split:]
    rows, cols = prod(sparse[:-1]), sparse[-1]
    factor = next((factor for factor in (2, 3, 5, 7) if cols % factor == 0), None)
    other = (rows * factor, cols // factor) if factor else (1, rows * cols) if rows * cols < 2**31 else (1, rows, cols)
    return Outline(other + dense, outline.dense_dims)


class _Reshape(Generator):
    """`target` is the `shape` attribute of the forward kernel, or the gradient's dout."""

    def __init__(self, layout: Layout, target: str) -> None:
        self._target = target
        main = [("a b*c", "a*b c"), ("a*b c", "b a*c")]
        variants = [("a b", "a b"), ("a b", "b a"), ("a b", "1 a*b"), ("1 a*b", "a b"), ("a b", "1 a b")]
        variants += [("a b c", "a*b c"), ("a b", "a*b 1")]
        three = [("a b c", "a b*c"), ("a b*c", "a b c"), ("a b c", "b a c")]
        if layout is Layout.CSR:
            main += three
        else:
            main += [("a b c", "c*b*a"), ("a*b c | d", "a b*c | d")]
            variants += [*three, ("a*b", "a b"), ("a*b | c d", "a b | c d"), ("a b | d", "a*b | d")]
            variants += [("", "1"), ("1 1", ""), ("a b c d", "a*b c*d"), ("a*b c*d e", "a b c d e")]
            for rank in range(5, MAX_RANK + 1):
                deep = "abcdefghi"[:rank]
                variants += [(" ".join(deep), f"a {'*'.join(deep[1:])}"), ("*".join(deep), " ".join(deep[::-1]))]
        if target == "shape":
            main += [("a*b c", "a -1")]
            variants += [("a b*c", "-1 c"), ("a b*c", "0 b c"), ("a b c", "b -1 0"), ("a b c", "0 -1")]
        forms = {Role.MAIN: main, Role.CORNER: variants}
        super().__init__(*(Form({"x": x, target: to}, role=role) for role in forms for x, to in forms[role]))

    def complete(self, given: Mapping[str, Outline], attrs: Mapping[str, Any]) -> dict[str, Outline]:
        if "x" in given:
            return {"x": given["x"], self._target: _another(given["x"])}
        if self._target not in given:
            return super().complete(given, attrs)
        asked = given[self._target]
        known = Outline(tuple(2 if extent < 0 else extent for extent in asked.shape), asked.dense_dims)
        if self._target == "shape" and 0 in known.shape:
            return {"x": Outline(tuple(extent or 3 for extent in known.shape))}
        return {"x": _another(known)}


def _specified(layout: Layout) -> list[Definition]:
    forward = Family(lambda x, shape: _check(x, resolve_reshape(x.shape, shape)), lambda: _Reshape(layout, "shape"))
    backward = Family(lambda x, dout: _check(dout, x.shape), lambda: _Reshape(layout, "dout"))

    @kernel(forward, WIDE + SMALL, name=f"reshape_{layout}", polynomial=True, x=layout, out=layout, shape=EXTENTS)
    def reshape(x: Coo, shape: Ints) -> Entries:
        """Each entry keeps its row-major position. In shape, one -1 is inferred and a 0 copies x's extent."""
        return _moved(x, resolve_reshape(x.shape, shape))

    @gradient(reshape, "dx", name=f"{reshape.name}_grad", family=backward, x=(layout, UNREAD), dout=layout)
    def reshape_grad(x: Coo, dout: Coo) -> Entries:
        """dx is dout reshaped to x's shape, so it has dout's entries."""
        return _moved(dout, x.shape)

    return [reshape, reshape_grad]


RESHAPE = [*_specified(Layout.COO), *_specified(Layout.CSR)]
