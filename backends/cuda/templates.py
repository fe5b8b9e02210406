"""The templates of pointwise kernels and of sums. Each takes a formula of its tensors and then of its numbers."""

from collections.abc import Callable, Collection, Sequence
from functools import cache
from typing import Any

import numpy as np

from ..tensors import Shape
from .arguments import Buffer, Packs, accumulator
from .formulas import converted, formula
from .launch import Launcher
from .operands import View, laid_out, loader, place, view
from .packs import cuda, device_function, plus, store, zero
from .reduction import reduce, reduction_kernel

Formula = Callable[..., Any]


def views(tensors: Sequence[Buffer | View]) -> list[View]:
    return [each if isinstance(each, View) else view(each) for each in tensors]


def numbers_of(dtype: np.dtype, numbers: Sequence[Any]) -> tuple[Any, ...]:
    """In the accumulator's type. A NumPy integer stays whole."""
    return tuple(int(each) if isinstance(each, np.integer) else accumulator(dtype).type(each) for each in numbers)


@device_function
def store_none(operands: Any, results: Any, i: int) -> None:
    return None


def _storer(inputs: int, wanted: tuple[int, ...]) -> Any:
    """A device function that stores these results to the operands that follow the inputs."""
    if not wanted:
        return store_none
    earlier, last, result = _storer(inputs, wanted[:-1]), inputs + len(wanted) - 1, wanted[-1]

    @device_function
    def store_all(operands: Any, results: Any, i: int) -> None:
        earlier(operands, results, i)
        store(operands[last][0], place(operands[last], i, 0), converted(results[result], operands[last][0]))

    return store_all


@cache
def _pointwise_kernel(function: Formula, inputs: int, wanted: tuple[int, ...]) -> Any:
    compute, load_all, store_all = formula(function), loader(inputs), _storer(inputs, wanted)

    def kernel(count: int, operands: Any, numbers: Any) -> None:
        for i in range(cuda.grid(1), count, cuda.gridsize(1)):
            store_all(operands, compute(load_all(operands, i, 0), numbers), i)

    kernel.__name__ = kernel.__qualname__ = f"each_{function.__name__}"
    return cuda.jit(kernel)


def pointwise(
    gpu: Launcher, function: Formula, shape: Shape, outputs: Sequence[Any], inputs: Sequence[Any], *numbers: Any
) -> None:
    """Inputs broadcast to `shape`. An output may be None. The numbers take the first floating input's type."""
    wanted = tuple(at for at, each in enumerate(outputs) if each is not None)
    every = views([*inputs, *(outputs[at] for at in wanted)])
    dtypes = [each.array.dtype for each in every]
    dtype = next((each for each in dtypes if each.kind not in "biu"), dtypes[0])
    layout = laid_out(gpu, dtype, shape, every)
    if wanted:
        gpu.each(
            _pointwise_kernel(function, len(inputs), wanted),
            layout.outputs,
            layout.operands,
            numbers_of(dtype, numbers),
        )


@cache
def _sum_kernel(function: Formula, inputs: int, result: int) -> Any:
    compute, load_all = formula(function), loader(inputs)

    def gather(given: Any, output: int, term: int, stop: int, step: int) -> Any:
        operands, numbers, like = given
        total = zero(like)
        while term + step < stop:
            one, other = load_all(operands, output, term), load_all(operands, output, term + step)
            total = plus(total, converted(compute(one, numbers)[result], like))
            total = plus(total, converted(compute(other, numbers)[result], like))
            term += 2 * step
        if term < stop:
            total = plus(total, converted(compute(load_all(operands, output, term), numbers)[result], like))
        return total

    gather.__name__ = gather.__qualname__ = f"{function.__name__}_{result}"
    return reduction_kernel(device_function(gather))


def summed(
    gpu: Launcher,
    function: Formula,
    shape: Shape,
    axes: Collection[int],
    out: Buffer,
    inputs: Sequence[Any],
    *numbers: Any,
    result: int = 0,
    factor: float = 1.0,
) -> None:
    """Sums one result of the formula over these axes of `shape`, and multiplies by `factor`."""
    every = views(inputs)
    dtype = every[0].array.dtype
    layout = laid_out(gpu, dtype, shape, every, axes, [out])
    given = layout.operands, numbers_of(dtype, numbers), Packs(None, out.dtype, layout.width)
    target = Packs(out, out.dtype, 1 if layout.along_rows else layout.width)
    scale = (np.float64 if out.dtype == np.float64 else np.float32)(factor)
    reduce(
        gpu,
        _sum_kernel(function, len(inputs), result),
        given,
        target,
        layout.outputs,
        layout.terms,
        layout.along_rows,
        scale,
    )


def same(x: Any) -> Any:
    return x
