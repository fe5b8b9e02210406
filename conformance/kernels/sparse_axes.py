"""Kernels along the axes of a sparse tensor: transpose, slice, sum and softmax, with their gradients."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from ..language import *
from . import slicing, softmax, views
from .entries import distinct, looked_up, pattern, raveled, rearranged, require_coalesced
from .registered import SMALL, WIDE

_COO, _CSR = Layout.COO, Layout.CSR


def _forms(attr: str, main: list[tuple[str, Any]], *others: tuple[str, Any]) -> list[Form]:
    rows = {Role.MAIN: main, Role.CORNER: others}
    return [Form({FIRST: text}, {attr: value}, role) for role in rows for text, value in rows[role]]


def _order(x: Coo, perm: Any) -> list[int]:
    order = views.order_of(perm, x.ndim)
    if max(order[: x.sparse_dims], default=-1) >= x.sparse_dims:
        raise InvalidArgument(f"perm is {list(perm)}; exchanging a sparse dim with a dense one is not specified")
    return order


def _transposed(x: Any, order: Any) -> Entries:
    along, split = coordinates(x), x.sparse_dims
    values = x.values.transpose((0, *(at - split + 1 for at in order[split:])))
    return rearranged(x, [along[at] for at in order[:split]], values, tuple(x.shape[at] for at in order))


def _transposes(layout: Layout) -> Iterator[Definition]:
    others = [("m n", (0, 1)), *(("a b c", order) for order in ((0, 2, 1), (1, 0, 2), (2, 0, 1), (2, 1, 0)))]
    others += [("a b c d", (3, 1, 0, 2)), ("m n | d", (1, 0, 2)), ("n | c d", (0, 2, 1))] * (layout is _COO)
    main = [("m n", (1, 0), "n m", "n m"), ("a b c", (1, 2, 0), "b c a", "c a b")]
    forms = [Form({FIRST: x, "out": out, "dx": dx}, {"perm": perm}) for x, perm, out, dx in main] + _forms(
        "perm", [], *others
    )
    forward = Family(lambda x, perm: tuple(x.shape[at] for at in _order(x, perm)), *forms)

    @kernel(forward, WIDE + SMALL, name=f"transpose_{layout}", polynomial=True, x=layout, out=layout)
    def transpose(x: Coo, perm: Ints) -> Entries:
        """Axis i of the result is axis `perm[i]` of x. It may be stored in any way."""
        return _transposed(x, _order(x, perm))

    def undone(dout: Coo, perm: Ints) -> list[int]:
        return _order(dout, np.argsort(views.order_of(perm, dout.ndim)).tolist())

    backward = Family(lambda dout, perm: tuple(dout.shape[at] for at in undone(dout, perm)), *forms)

    @gradient(transpose, "dx", name=f"{transpose.name}_grad", family=backward, dout=layout)
    def transpose_grad(dout: Coo, perm: Ints) -> Entries:
        """dout, with its axes put back."""
        return _transposed(dout, undone(dout, perm))

    yield from (transpose, transpose_grad)


def _ranges(x: Coo, axes: Ints, starts: Ints, ends: Ints) -> list[range]:
    """What is kept of each axis."""
    return [
        range(extent)[part] for extent, part in zip(x.shape, slicing.box_of(x.shape, axes, starts, ends), strict=False)
    ]


def _inside(x: Coo, **bounds: Any) -> tuple[np.ndarray, list[np.ndarray], list[range]]:
    """The entries in the slice, their coordinates there, and its ranges."""
    ranges, along, kept = _ranges(x, **bounds), coordinates(x), np.ones(x.nnz, bool)
    for each, span in zip(along, ranges, strict=False):
        kept &= (each >= span.start) & (each < span.stop)
    return np.flatnonzero(kept), [each[kept] - span.start for each, span in zip(along, ranges, strict=False)], ranges


def _slice_pattern(x: Coo, axes: Ints, starts: Ints, ends: Ints) -> dict[str, Any]:
    kept, along, ranges = _inside(x, axes=axes, starts=starts, ends=ends)
    shape = tuple(map(len, ranges))
    return {"out_grad": pattern(x, distinct(raveled(along, shape, len(kept))), shape, shape[x.sparse_dims :])}


def _slices(layout: Layout) -> Iterator[Definition]:
    def form(x: str, axes: Ints, starts: Ints, ends: Ints, role: Role = Role.CORNER) -> Form:
        return Form({"x": x}, {"axes": axes, "starts": starts, "ends": ends}, role)

    forms = [
        form("m n", (1,), (1,), (2**63 - 1,), Role.MAIN),
        form("a b c", (1, 0), (0, 1), (-1, 2**63 - 1), Role.MAIN),
    ]
    forms += [
        form("6 7", (0, -1), (1, start), (-1, end)) for start, end in ((2, 5), (-3, -1), (-99, 99), (5, 2), (7, 9))
    ]
    forms += [form("m n | d", (axis,), (1,), (3,)) for axis in (1, 2)] * (layout is _COO)
    forms.append(Form({FIRST: "m 4*n", "starts": "n", "ends": "3*n"}, {"axes": (1,)}, Role.CORNER))
    family = Family(lambda x, axes, starts, ends: tuple(map(len, _ranges(x, axes, starts, ends))), *forms)

    @kernel(family, WIDE + SMALL, name=f"slice_{layout}", polynomial=True, x=layout, out=layout)
    def slice_(x: Coo, axes: Ints, starts: Ints, ends: Ints) -> Entries:
        """x[start:end] along each of `axes`, by Python's rules. It may be stored in any way."""
        kept, along, ranges = _inside(x, axes=axes, starts=starts, ends=ends)
        dense = (slice(span.start, span.start + len(span)) for span in ranges[x.sparse_dims :])
        return rearranged(x, along, x.values[(kept, *dense)], tuple(map(len, ranges)))

    @gradient(slice_, "x_grad", name=f"{slice_.name}_grad", fitted=_slice_pattern, x=(layout, UNREAD), out_grad=layout)
    def slice_grad(x: Coo, out_grad: Coo, axes: Ints, starts: Ints, ends: Ints) -> Entries:
        """out_grad where the slice was, and nothing round it."""
        ranges, split = _ranges(x, axes, starts, ends), out_grad.sparse_dims
        along = [each + span.start for each, span in zip(coordinates(out_grad), ranges, strict=False)]
        pads = [
            (0, 0),
            *((s.start, n - s.start - len(s)) for s, n in zip(ranges[split:], x.shape[split:], strict=True)),
        ]
        return rearranged(out_grad, along, out_grad.values.moved(lambda values: np.pad(values, pads)), x.shape)

    yield from (slice_, slice_grad)


def _summed_over(x: Coo | Csr, axis: Ints, keep_dim: bool) -> tuple[list[int], list[int | None]]:
    """The axes that are summed, and for each axis of the result, that of x which it is, or None for a 1."""
    axes = [axis_of(each, x.ndim) for each in axis] or list(range(x.ndim))
    if len(axis) > 1 or not x.ndim or (isinstance(x, Csr) and tuple(axis) not in ((), (-1,))):
        raise InvalidArgument(f"axis is {list(axis)}; only all axes or one are specified, and for CSR that is -1")
    kept = [None if at in axes else at for at in range(x.ndim) if keep_dim or at not in axes]
    if isinstance(x, Csr):
        return axes, kept + [None] * (2 - len(kept))
    if not keep_dim and axes == list(range(x.sparse_dims)) != list(range(x.ndim)):
        raise InvalidArgument("a sum that leaves only dense dims is not specified; set keep_dim")
    return axes, kept or [None]


def _sum_shape(x: Coo, axis: Ints, keep_dim: bool, dtype: str | None) -> Shape:
    if dtype and dtype not in (REAL if format_of(x.dtype).floating else ["int64"]):
        raise InvalidArgument(f"dtype is {dtype}, which is not specified for a sum of {x.dtype}")
    return tuple(1 if at is None else x.shape[at] for at in _summed_over(x, axis, keep_dim)[1])


def _targets(x: Coo, axis: Ints, keep_dim: bool) -> tuple[list[np.ndarray], Shape, Shape]:
    """Each entry's coordinates in the sum, the sum's shape, and that of its dense dims."""
    (axes, kept), along, shape = _summed_over(x, axis, keep_dim), coordinates(x), _sum_shape(x, axis, keep_dim, None)
    split = len(kept) - sum(keep_dim or at not in axes for at in range(x.sparse_dims, x.ndim))
    return [np.zeros(x.nnz, np.int64) if at is None else along[at] for at in kept[:split]], shape, shape[split:]


def _sum_pattern(x: Coo, axis: Ints, keep_dim: bool) -> dict[str, Any]:
    along, shape, dense = _targets(x, axis, keep_dim)
    return {"dout": pattern(x, distinct(raveled(along, shape, x.nnz)), shape, dense)}


def _dense_axes(x: Coo, axis: Ints) -> list[int]:
    """The axes of the values that are summed."""
    return [at - x.sparse_dims + 1 for at in _summed_over(x, axis, True)[0] if at >= x.sparse_dims]


def _sums(layout: Layout) -> Iterator[Definition]:
    main, others = [("m n", (-1,)), ("m n", ())], [("b m n", (-1,)), ("b m n", ())]
    if layout is _COO:
        main += [("a b c", (1,))]
        others += [("m n", (0,)), ("n", (0,)), ("n", ()), *(("m n | d", axis) for axis in ((), (0,), (1,), (2,)))]
    forms = _forms("axis", main, *others)
    forms += [replace(each, attrs={**each.attrs, "keep_dim": True}) for each in forms if each.role is Role.CORNER]
    wider = (layout, lambda kernel, dtype=None: dtype or ("int64" if kernel in ("bool", "int32") else kernel))
    traits: dict[str, Any] = {"x": layout, "out": wider, "dtype": tries("float32", "float64")}

    @kernel(Family(_sum_shape, *forms), (*WIDE, "bool"), name=f"sum_{layout}", polynomial=True, **traits)
    def sum_(x: Coo, axis: Ints = (), dtype: Dtype = None, keep_dim: bool = False) -> Entries:
        """Σ x over one axis or all, stored in any way. Without a `dtype`, bool and int32 give int64.

        A result with too few axes for its layout gets 1s at its end.
        """
        (along, shape, dense), own, axes = _targets(x, axis, keep_dim), arithmetic().dtype, _dense_axes(x, axis)
        values = x.values.moved(lambda array: array.astype(np.int64) if array.dtype == bool else array)
        # The elements that a dense dim sums become entries of their own.
        values = values.moved(lambda array: np.moveaxis(array, axes, range(1, len(axes) + 1)))
        repeats = int(np.prod(values.shape[1 : len(axes) + 1]))
        result = rearranged(
            x, [each.repeat(repeats) for each in along], values.reshape((x.nnz * repeats, *dense)), shape
        )
        if dtype in (None, "int64", own.name):
            return result
        with replace(
            arithmetic(), dtype=min(own, format_of(dtype).dtype, key=lambda each: format_of(each).bits)
        ).in_force():
            return replace(result, values=either(result.values))

    traits = {"x": layout, "dout": (layout, DtypeRule.KERNEL), **({"keep_dim": INERT} if layout is _CSR else {})}

    @gradient(sum_, "dx", name=f"{sum_.name}_grad", fitted=_sum_pattern, **traits)
    def sum_grad(x: Coo, dout: Coo, axis: Ints, keep_dim: bool) -> Entries:
        """At each entry of x, dout of the sum that it went into."""
        (along, shape, _), axes = _targets(x, axis, keep_dim), _dense_axes(x, axis)
        kept = tuple(1 if at in axes else extent for at, extent in enumerate(x.values.shape))
        return Entries(
            x, looked_up(dout, raveled(along, shape, x.nnz)).reshape(kept).broadcast_to(x.values.shape).sum(())
        )

    yield from (sum_, sum_grad)


def _softmax_shape(x: Coo | Csr, axis: int) -> Shape:
    if not x.ndim or (isinstance(x, Csr) and axis != -1):
        raise InvalidArgument(f"axis is {axis}, which is not specified; for CSR only -1 is")
    axis_of(axis, x.ndim)
    require_coalesced(x=x)
    return x.shape


def _rows(x: Coo, axis: int) -> tuple[np.ndarray, int]:
    """For each entry, which of the rows along a sparse axis it is in; and how many there are."""
    along, shape = coordinates(x), list(x.shape)
    del along[axis], shape[axis]
    at = raveled(along, tuple(shape), x.nnz)
    rows = distinct(at)
    return np.searchsorted(rows, at), len(rows)


def _softmaxes(layout: Layout) -> Iterator[Definition]:
    forms = [replace(each, attrs={"axis": -1}) for each in sparse_forms(layout)]
    if layout is _COO:
        forms = _forms("axis", [("m n", -1), ("m n | d", 0)], ("m n | d", -1), ("n", 0), ("m n", 0), ("a b c d", -3))

    traits: dict[str, Any] = {"x": layout, "out": layout, **({"axis": INERT} if layout is _CSR else {})}

    @kernel(Family(_softmax_shape, *forms), REAL, name=f"softmax_{layout}", coalesced=True, **traits)
    def softmax_(x: Coo, axis: int = -1) -> Entries:
        """softmax over the stored entries of each row of a coalesced x, as if the other cells were −∞."""
        if (axis := axis % x.ndim) >= x.sparse_dims:
            return Entries(x, softmax.softmax.reference(x.values, axis - x.sparse_dims + 1))
        rows, count = _rows(x, axis)
        peaks = np.full((count, *x.values.shape[1:]), -np.inf)
        np.maximum.at(peaks, rows, x.values.numbers)
        shifted = x.values - (peak := value(peaks[rows]))
        powers = either(exp(shifted), lambda: exp(maximum(shifted, -64)))
        total = powers.added_at(rows, count)[rows]
        return Entries(x, either(powers / total, lambda: exp(x.values - (peak + log(total)))))

    @gradient(softmax_, "dx", name=f"{softmax_.name}_grad", one_pattern=True, out=layout, dout=layout)
    def softmax_grad(out: Coo, dout: Coo, axis: int) -> Entries:
        """out·(dout − Σ dout·out) over the stored entries of each row. dout has out's entries."""
        if (axis := axis % out.ndim) >= out.sparse_dims:
            return Entries(out, softmax.softmax_grad.reference(out.values, dout.values, axis - out.sparse_dims + 1))
        (rows, count), chances, up = _rows(out, axis), out.values, dout.values
        total = (up * chances).added_at(rows, count)[rows]
        return Entries(out, either(chances * (up - total), chances * up - chances * total))

    yield from (softmax_, softmax_grad)


ALONG_AXES = [
    each for made in (_transposes, _slices, _sums, _softmaxes) for layout in (_COO, _CSR) for each in made(layout)
]
