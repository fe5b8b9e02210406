"""What the kernels allocate and read."""

import mmap
import tracemalloc
from dataclasses import replace

import numpy as np
import pytest

from phi_run.backends.tensors import arrays_of, nbytes_of

SPARSE = "inputs: {x: {shape: [900, 700], nnz: 40000}, y: {shape: [700, 64]}}"
BIAS = "inputs: {x: {shape: [1024, 512]}, y: {shape: [512]}}"
MV = "inputs: {x: {shape: [1024, 512]}}"


def allocated(bound, threads):
    """The outputs, and all the bytes that the kernel asked `ctx.empty` for."""
    arrays = []

    def empty(shape, dtype):
        arrays.append(np.empty(shape, dtype))
        return arrays[-1]

    return bound.run(threads, empty), sum(array.nbytes for array in arrays)


@pytest.mark.parametrize(
    ("kernel", "inputs", "output", "unread"),
    [
        ("add_grad", BIAS, "dy", ["x", "y"]),
        ("add_grad", BIAS, "dx", ["x", "y"]),
        ("mv_grad", MV, "vec_grad", ["vec"]),
        ("mv_grad", MV, "x_grad", ["x"]),
        ("addmm_csr_dense_grad", SPARSE, "dinput", ["input", "y"]),
        ("addmm_csr_dense_grad", SPARSE, "dy", ["input", "y"]),
    ],
)
def test_an_unwanted_output_costs_nothing(bind, kernel, inputs, output, unread):
    bound = bind(kernel, f"{inputs}, outputs: [{output}]")
    values = dict(bound.arguments.values)
    for name in unread:
        # Pages with no access at all: to read one would end the process.
        pages = mmap.mmap(-1, values[name].nbytes, prot=0)
        values[name] = np.frombuffer(pages, values[name].dtype).reshape(values[name].shape)
    bound.arguments = replace(bound.arguments, values=values)
    outputs, nbytes = allocated(bound, threads=2)
    assert list(outputs) == [output]
    grouping = 9 * values["x"].nnz if kernel.startswith("addmm") and output == "dy" else 0
    assert nbytes <= outputs[output].nbytes + grouping + (16 << 10)


@pytest.mark.parametrize("threads", [1, 2, 64])
@pytest.mark.parametrize(
    ("kernel", "inputs"),
    [
        ("add_grad", "inputs: {x: {shape: [1024, 1]}, y: {shape: [1, 1024]}}"),
        ("add_grad", "inputs: {x: {shape: [2, 300000]}, y: {shape: [300000]}}, outputs: [dy]"),
        ("add_grad", "inputs: {x: {shape: [2, 1, 2, 1, 2, 1, 9000]}, y: {shape: [2, 1, 2, 1, 2, 1]}}"),
        ("mv_grad", "inputs: {x: {shape: [16, 65536]}}, outputs: [vec_grad]"),
        ("addmm_coo_dense_grad", SPARSE),
        ("addmm_csr_dense_grad", "inputs: {x: {shape: [2, 90000], nnz: 90000}, y: {shape: [90000, 1]}}"),
        ("addmm_csr_dense_grad", "inputs: {x: {shape: [1, 8], nnz: 8}, y: {shape: [8, 90000]}}, outputs: [dy]"),
        ("reshape_csr", "inputs: {x: {shape: [90, 7000], nnz: 90000, pattern: shuffled}}, attrs: {shape: [900, -1]}"),
    ],
)
def test_scratch_comes_from_the_context_and_is_within_inputs_plus_outputs(bind, kernel, inputs, threads):
    bound = bind(kernel, inputs)
    bound.run(threads)
    tracemalloc.start()
    try:
        outputs, nbytes = allocated(bound, threads)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    values = bound.arguments.values
    read = [values[name] for name in bound.spec.signature.read_by(bound.arguments.wanted)]
    shared = {id(array) for tensor in read for array in arrays_of(tensor).values()}
    written = sum(
        each.nbytes for tensor in outputs.values() for each in arrays_of(tensor).values() if id(each) not in shared
    )
    assert peak <= nbytes + (64 << 10)
    assert nbytes - written <= sum(map(nbytes_of, read)) + written
