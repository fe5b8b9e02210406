"""Kernels that count: ranges, evenly spaced numbers, masks of lengths and tables of indices."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from math import ceil, floor, isfinite
from typing import Any

import numpy as np

from ..language import *
from .integers import in_integers

_INDICES = ("int32", "int64")
_DTYPES = (*REAL, *_INDICES)
_Arguments = Mapping[str, Any]


@dataclass(frozen=True)
class _Deciding(Domain):
    """Values that decide a shape. They are drawn first, and each may depend on those before it."""

    draw: Callable[[np.random.Generator, _Arguments], Any]
    indexes: bool = False  # type: ignore

    def refuses(self, dtype: np.dtype) -> bool:
        return True

    def fold(self, drawn: np.ndarray, rng: np.random.Generator, arguments: _Arguments) -> np.ndarray:
        return np.broadcast_to(np.asarray(self.draw(rng, arguments), np.float64), drawn.shape).copy()


def _only(name: str, tensor: Any) -> Any:
    if tensor.size != 1:
        raise InvalidArgument(f"{name} must hold one number, not {tensor.size}")
    number = tensor.reshape(())
    return number.item() if number.dtype.kind in "iu" else float(number)


def _length(start: float, end: float, step: float, closed: bool, dtype: Any) -> int:
    """In the arithmetic of this dtype's kernel."""
    if not format_of(dtype).floating:
        span, step = int(end) - int(start), int(step)
        return max(span // step + 1 if closed else -(-span // step), 0) if step else 0
    real = np.float64 if format_of(dtype).bits > 24 else np.float32
    with np.errstate(all="ignore"):
        steps = (real(end) - real(start)) / real(step) + closed
    return max((floor if closed else ceil)(steps), 0) if isfinite(steps) else 0


def _ranged(start: float, end: float, step: float, closed: bool, *dtypes: Any) -> Shape:
    if not (step and all(map(isfinite, (start, end, step)))) or (closed and (end - start) * step < 0):
        raise InvalidArgument(f"steps of {step} do not lead from {start} to {end}")
    lengths = {_length(start, end, step, closed, dtype) for dtype in dtypes}
    return (lengths.pop() if len(lengths) == 1 else AtMost(max(lengths)),)


def _progression(start: Value, end: Value, step: Value, closed: bool) -> Value:
    first, last, stride = (each.numbers.item() for each in (start, end, step))
    turns = np.arange(_length(first, last, stride, closed, arithmetic().dtype))
    if in_integers():
        return converted(int(first) + turns * int(stride))
    return _real(first) + value(turns.astype(np.float64)) * _real(stride)


def _real(number: float) -> Value:
    return value(float(number))


_BOUNDS = [
    *((0, 0, 1), (5, -7, -3), (-3, 1000.5, 1.1), (0.25, -4096, -1.5), (0.1, 7.3, 1.2), (-5, 70001, 7)),
    *((2**24 + 1, 2**24 + 90, 8), (2**33 + 1, 2**33 + 9001, 1000)),
]


def _ranges(name: str, closed: bool, words: str) -> list[Definition]:
    backwards = [(3, 1, 1), (1, 3, -1)] * (not closed)
    family = Family(
        lambda start, end, step: _ranged(start, end, step, closed, *_DTYPES),
        Form({"end": "n"}),
        Form({"start": "m", "end": "m*n*s", "step": "s"}, role=Role.VARIANT),
        *(Form({}, dict(zip(("start", "end", "step"), row, strict=True)), Role.CORNER) for row in _BOUNDS + backwards),
    )

    def of_scalars(start: Scalar = 0, end: Scalar = None, step: Scalar = 1) -> Value:
        return _progression(start, end, step, closed)

    def of_tensors(start: Value, end: Value, step: Value) -> Value:
        return _progression(start, end, step, closed)

    def shape(start: Any, end: Any, step: Any) -> Shape:
        return _ranged(_only("start", start), _only("end", end), _only("step", step), closed, start.dtype)

    of_scalars.__doc__ = f"""start + i·step, {words}

    The length is computed in the kernel's dtype, or float32 for half precision. For integers, each argument is first
    cut toward 0, which must not make the step 0.
    """
    of_tensors.__doc__ = f"`{name}`, with each argument in a tensor of one element."
    scalars = kernel(family, _DTYPES, name=name, start=tries(-2.5), step=tries(3, 1.1))
    tensors = kernel(Family(shape, *_singles("start", "end", "step")), _DTYPES, name=f"{name}_tensor", **_LIMITS)
    return [scalars(of_scalars), tensors(of_tensors)]


def _singles(*names: str) -> list[Form]:
    return [Form(dict.fromkeys(names, shape)) for shape in ("1", "")]


def _wide(arguments: _Arguments) -> bool:
    return arguments["start"].dtype.itemsize == 8


def _first(arguments: _Arguments, name: str) -> float:
    return float(np.resize(arguments[name], 1)[0])


_SPANS = (1, 7, 10.5, -33, 257, -1000.7, 4097, 40001)
_LIMITS: dict[str, Any] = {
    "start": _Deciding(lambda rng, given: rng.choice([0, 0, -3, 0.1, 2.5, 1001, *[2**33 + 1] * _wide(given)])),
    "end": _Deciding(lambda rng, given: _first(given, "start") + rng.choice(_SPANS)),
    "step": _Deciding(
        lambda rng, given: np.copysign(rng.choice([1, 1, 2, 1.1, 7.3]), _first(given, "end") - _first(given, "start"))
    ),
}
RANGES = [
    *_ranges("arange", False, "for as long as that is short of `end`. A step that leads away from it gives nothing."),
    *_ranges("range", True, "up to and including `end`. A step that leads away from it is invalid."),
]


def _spaced_shape(least: int, **tensors: Any) -> Shape:
    count, *_ = (_only(name, each) for name, each in tensors.items())
    if count < least:
        raise InvalidArgument(f"number is {count}; it must be at least {least}")
    return (count,)


def _spaced(start: Value, stop: Value, count: int) -> Value:
    """A kernel may count from either end."""
    first, last, turns = start.reshape(()), stop.reshape(()), np.arange(count, dtype=np.float64)
    if count < 2:
        return first.broadcast_to((count,))
    step = (last - first) / (count - 1)
    return either(first + value(turns) * step, last - value(turns[::-1]) * step)


def _spaced_exactly(start: Value, stop: Value, count: int) -> tuple[np.ndarray, float]:
    """Between integers, with the error that float64 may have. Whole steps have none."""
    first, last = start.numbers.item(), stop.numbers.item()
    size, steps = max(abs(first), abs(last)), max(count - 1, 1)
    whole = (last - first) % steps == 0 and size < 2**52
    return first + np.arange(count) * ((last - first) / steps), 0.0 if whole else 16 * 2.0**-53 * size


def _cut(numbers: np.ndarray, error: Any) -> Claim:
    """Toward 0. Within `error` of a whole number either side is right, and past the dtype's range anything."""
    low, high = np.trunc(numbers - error), np.trunc(numbers + error)
    beyond = ~(np.abs(numbers) + error < format_of(arithmetic().dtype).largest)
    rule = Holds("it must be the number, cut toward 0", lambda out: beyond | ((low <= out) & (out <= high)))
    return Valid(np.where(beyond, 0, numbers).astype(np.int64), rule)


def _end(rng: np.random.Generator, given: _Arguments) -> float:
    size = given["start"].dtype.itemsize
    return rng.choice([0, 1, *rng.standard_normal(4)]) * rng.choice([1, 10, 1e3, 1e6, 1e12][: 3 + size // 4])


def _exponent(rng: np.random.Generator, given: _Arguments) -> float:
    highest = {2: 4, 4: 9, 8: 14}[given["start"].dtype.itemsize]
    return rng.choice([0, highest, *rng.uniform(-3, highest, 3)])


def _number(rng: np.random.Generator, _: _Arguments) -> int:
    return rng.choice([1, 2, 3, 5, 8, 11, 33, 100, 257, 1025, 4097, 65537])


_LINEAR = Family(
    lambda start, stop, number: _spaced_shape(0, number=number, start=start, stop=stop),
    *_singles("start", "stop", "number"),
)


@kernel(_LINEAR, _DTYPES, start=_Deciding(_end), stop=_Deciding(_end), number=_Deciding(_number, True), dtype=CHOOSES)
def linspace(start: Value, stop: Value, number: Value, dtype: Dtype = None) -> Value | Claim:
    """`number` evenly spaced values from start to stop; one alone is start. Integers are cut toward 0."""
    count = number.numbers.item()
    return _cut(*_spaced_exactly(start, stop, count)) if in_integers() else _spaced(start, stop, count)


_GEOMETRIC = Family(
    lambda start, stop, number, base: _spaced_shape(1, number=number, start=start, stop=stop, base=base),
    *_singles("start", "stop", "number", "base"),
)
_POWERS: dict[str, Any] = {
    **dict.fromkeys(("start", "stop"), _Deciding(_exponent)),
    "number": (_Deciding(_number), "int32"),
    "base": _Deciding(lambda rng, _: rng.choice([10, 10, 2, np.e, 0.5])),
}


@kernel(_GEOMETRIC, _DTYPES, dtype=CHOOSES, **_POWERS)
def logspace(start: Value, stop: Value, number: Value, base: Value, dtype: Dtype = None) -> Value | Claim:
    """base to the power of `number` evenly spaced exponents from start to stop. Integers are then cut toward 0."""
    if not in_integers():
        return power(base.reshape(()), _spaced(start, stop, number.numbers.item()))
    (exponents, error), root = _spaced_exactly(start, stop, number.numbers.item()), float(base.numbers.item())
    powers = root**exponents
    return _cut(powers, np.abs(powers) * (error * np.log(max(abs(root), 1)) + 8 * 2.0**-53))


def _width(x: Any, limit: float, tensor: Any = None) -> int:
    if tensor is not None and (limit := _only("max_len_tensor", tensor)) < 1:
        raise InvalidArgument(f"max_len_tensor is {limit}; it must be positive")
    width = float(x.max(initial=0)) if limit < 0 else limit
    if not width < 2**31 or x.ndim == MAX_RANK:
        raise InvalidArgument(f"an extent of {width} cannot be a further axis of {list(x.shape)}")
    return int(width)


def _lengths(rng: np.random.Generator, given: _Arguments) -> np.ndarray:
    """Round the width, and far past it where that does not widen the mask."""
    limit, shape = given.get("maxlen", given.get("max_len")), given["x"].shape
    lengths = rng.integers(-1, 40 if limit < 0 else limit + 3, shape) + rng.choice([0, 0, 0, 0.5, 1e-3, 1e-9], shape)
    far = rng.choice([2**16, 2**32 if given["x"].dtype.itemsize == 8 else 2**20], shape)
    return np.where((rng.random(shape) < 0.1) & (limit >= 0), far, lengths)


def _mask_forms(attr: str, **tensors: str) -> list[Form]:
    roles = {"n": Role.MAIN, "a b": Role.VARIANT, "": Role.CORNER, "a b 1 c": Role.CORNER}
    forms = [Form({"x": x, attr: "k"}, role=role, absent=tuple(tensors)) for x, role in roles.items()]
    forms += [Form({"x": x}, {attr: -1}, Role.VARIANT, tuple(tensors)) for x in ("n", "a b")]
    return forms + [Form({"x": "n", name: shape}, {attr: 7}, Role.VARIANT) for name, shape in tensors.items()]


_MASKING: dict[str, Any] = {
    "x": _Deciding(_lengths),
    "out_dtype": tries("bool", "float32", "int32", "float64", "uint8", "float16"),
    "y": lambda out_dtype: out_dtype,
}
_SEQUENCES = Family(lambda x, max_len: (*x.shape, _width(x, max_len)), *_mask_forms("max_len"))


@kernel(_SEQUENCES, _DTYPES, "y", **_MASKING)
def sequence_mask_scalar(x: Value, max_len: Scalar = -1, out_dtype: Dtype = "int64") -> Value:
    """Along a new last axis, 1 at each j < x and 0 after. A negative `max_len` means the largest x, cut toward 0."""
    inside = np.arange(_width(x.numbers, int(max_len))) < x.numbers[..., None]
    return verbatim(inside.astype(format_of(out_dtype).dtype))


_LIMITED = Family(
    lambda x, max_len_tensor, maxlen: (*x.shape, _width(x, maxlen, max_len_tensor)),
    *_mask_forms("maxlen", max_len_tensor="1"),
)
_LIMIT = _Deciding(lambda rng, _: rng.choice([1, 3, 8, 33]))


@kernel(_LIMITED, _DTYPES, "y", max_len_tensor=(_LIMIT, "int32"), **_MASKING)
def sequence_mask(x: Value, max_len_tensor: Value | None, maxlen: int = -1, out_dtype: Dtype = "int64") -> Value:
    """`sequence_mask_scalar`. A max_len_tensor, which must be positive, takes the place of `maxlen`."""
    return sequence_mask_scalar.reference(
        x, maxlen if max_len_tensor is None else max_len_tensor.numbers.item(), out_dtype
    )


def _sharded(input: Any, index_num: int, nshards: int, shard_id: int) -> Shape:
    if index_num < 1 or not 0 <= shard_id < nshards:
        raise InvalidArgument(f"{index_num} ids in {nshards} shards have no shard {shard_id}")
    if input.ndim < 2 or input.shape[-1] != 1:
        raise InvalidArgument(f"input must be [n, ..., 1], not {list(input.shape)}")
    return input.shape


_SHARDS = Family(
    _sharded,
    Form({"input": "n 1", "index_num": "k"}, {"nshards": 2, "shard_id": 1}),
    Form({"input": "a b 1", "index_num": "k", "nshards": "s"}, {"shard_id": 0}, Role.VARIANT),
    *(
        Form({"input": "99 1"}, {"index_num": n, "nshards": 3, "shard_id": 2}, Role.CORNER)
        for n in (7, 10**6, 2**31 - 1)
    ),
    Form({"input": "2049 1"}, {"index_num": 70001, "nshards": 301, "shard_id": 299}, Role.CORNER),
)


@kernel(_SHARDS, _INDICES, polynomial=True, input=(Index("index_num"), DtypeRule.KERNEL), ignore_value=tries(0, 70001))
def shard_index(input: Value, index_num: int, nshards: int, shard_id: int, ignore_value: int = -1) -> Value:
    """An id's place within the shard `shard_id`, or else `ignore_value`. Each shard has ⌈index_num / nshards⌉ ids."""
    shard, place = np.divmod(input.numbers, -(-index_num // nshards))
    return converted(np.where(shard == shard_id, place, ignore_value))


def _triangle(rows: int, cols: int, offset: int, lower: bool) -> Shape:
    if rows < 0 or cols < 0:
        raise InvalidArgument(f"no matrix has {rows} rows and {cols} columns")
    last = offset if lower else offset - 1
    a, b, c, d = (max(n, 0) * (n + 1) // 2 for n in (rows + last, last, rows + last - cols, last - cols))
    return 2, a - b - c + d if lower else rows * cols - (a - b - c + d)


_TABLES: dict[str, Any] = {"polynomial": True, "offset": tries(1, -2, 1000, -1000), "dtype": CHOOSES}
_LOWER = Family(
    lambda rows, cols, offset: _triangle(rows, cols, offset, True),
    Form({"rows": "m", "cols": "n"}),
    work=lambda rows, cols: 2 * rows * cols,
)
_UPPER = Family(
    lambda row, col, offset: _triangle(row, col, offset, False),
    Form({"row": "m", "col": "n"}),
    work=lambda row, col: 2 * row * col,
)


@kernel(_LOWER, _INDICES, **_TABLES)
def tril_indices(rows: int, cols: int, offset: int = 0, dtype: Dtype = None) -> Value:
    """The rows i, and under them the columns j, of the cells with j − i ≤ `offset`, in row-major order."""
    return converted(np.argwhere(np.arange(cols) - np.arange(rows)[:, None] <= offset).T)


@kernel(_UPPER, _INDICES, **_TABLES)
def triu_indices(row: int, col: int, offset: int = 0, dtype: Dtype = None) -> Value:
    """The rows i, and under them the columns j, of the cells with j − i ≥ `offset`, in row-major order."""
    return converted(np.argwhere(np.arange(col) - np.arange(row)[:, None] >= offset).T)
