"""The PyTorch backend, on each side of the counts at which addmm changes its route."""

import sys

import numpy as np
import pytest

from phi_run.backends import Coo, Csr
from phi_run.backends.torch import addmm, load
from phi_run.runner import call


@pytest.mark.parametrize("ordered", [True, False])
@pytest.mark.parametrize("nnz", [addmm._COMPRESS_FROM - 1, addmm._COMPRESS_FROM, addmm._SORT_FROM])
def test_each_coo_route_gives_the_dense_product(nnz, ordered):
    rng, shape = np.random.default_rng(0), (300, 200)
    cells = rng.choice(np.prod(shape), nnz, replace=not ordered)
    rows, cols = np.unravel_index(np.sort(cells) if ordered else cells, shape)
    values, y, dout = (rng.integers(-4, 5, size).astype(np.float32) for size in (nnz, (200, 3), (300, 3)))
    dense = np.zeros(shape, np.float32)
    np.add.at(dense, (rows, cols), values)
    arguments = {"input": dout, "x": Coo(np.stack([rows, cols]), values, shape), "y": y, "alpha": 2.0, "beta": 0.5}

    assert np.array_equal(call("addmm_coo_dense", backend="torch", **arguments), 0.5 * dout + 2 * dense @ y)
    _, dx, dy = call("addmm_coo_dense_grad", backend="torch", dout=dout, **arguments)
    assert np.array_equal(dx.values, (2 * dout @ y.T)[rows, cols])
    assert np.array_equal(dy, 2 * dense.T @ dout)


@pytest.mark.parametrize("layout", ["coo", "csr"])
def test_repeats_are_multiplied_entry_by_entry_as_on_a_gpu(monkeypatch, layout):
    monkeypatch.setattr(addmm, "takes_repeats", lambda matrix: False)
    monkeypatch.setattr(addmm, "for_product", None)
    monkeypatch.setattr(addmm, "transposed", None)
    rows, cols = np.array([0, 0, 0, 1, 1]), np.array([1, 1, 0, 1, 1])
    values, dense = np.float32([1, 2, 3, 4, 5]), np.float32([[3, 3], [0, 9]])
    x = (
        Coo(np.stack([rows, cols]), values, (2, 2))
        if layout == "coo"
        else Csr(np.array([0, 3, 5]), cols, values, (2, 2))
    )
    y, dout = np.float32([[1, -2, 3], [4, 0, -1]]), np.float32([[2, 1, 0], [-3, 5, 7]])
    arguments = {"backend": "torch", "input": dout, "x": x, "y": y, "alpha": 2.0, "beta": 0.5}

    assert np.array_equal(call(f"addmm_{layout}_dense", **arguments), 0.5 * dout + 2 * dense @ y)
    assert np.array_equal(call(f"addmm_{layout}_dense_grad", dout=dout, **arguments)[2], 2 * dense.T @ dout)


def test_paddle_is_not_imported():
    load("cpu")
    assert "paddle" not in sys.modules
