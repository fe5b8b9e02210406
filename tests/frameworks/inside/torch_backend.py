"""The PyTorch backend, on each side of the counts at which addmm changes its route."""

import sys

import numpy as np
import pytest

from phi_run.backends import Coo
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


def test_paddle_is_not_imported():
    load("cpu")
    assert "paddle" not in sys.modules
