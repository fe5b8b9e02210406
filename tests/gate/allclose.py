"""The usual kernel test, for comparison: a few random shapes, normal values, and `assert_allclose` against float64."""

import signal
from math import prod

import numpy as np
from numpy.testing import assert_allclose
from specimens.honest.entries import coordinates
from specimens.variants import HONEST

from phi_run.backends import Context, Coo, Csr
from phi_run.backends.dtypes import DTYPES, is_floating
from phi_run.backends.tensors import values_of, with_values

SHAPES = 5
MAX_EXTENT = 256
HANG_SECONDS = 30
#: (rtol, atol) by the real dtype: the defaults of torch.testing, and what they become after a few false alarms.
TOLERANCES = {
    "tight": {"float16": (1e-3, 1e-5), "bfloat16": (1.6e-2, 1e-5), "float32": (1.3e-6, 1e-5), "float64": (1e-7, 1e-7)},
    "loose": {"float16": (1e-2, 1e-2), "bfloat16": (5e-2, 5e-2), "float32": (1e-4, 1e-4), "float64": (1e-7, 1e-7)},
}


class Inputs:
    """Each family's method returns the arguments of one call, and the shapes of its outputs."""

    def __init__(self, seed, dtype):
        self.rng, self.dtype = np.random.default_rng(seed), dtype

    def extents(self, count, most=MAX_EXTENT):
        return tuple(self.rng.integers(1, most + 1, count).tolist())

    def dense(self, shape):
        if not is_floating(self.dtype):
            low, high = {"b": (0, 2), "u": (0, 100), "i": (-100, 100)}[self.dtype.kind]
            return self.rng.integers(low, high, shape).astype(self.dtype)
        real, imaginary = self.rng.normal(size=shape), self.rng.normal(size=shape)
        return (real + 1j * imaginary if self.dtype.kind == "c" else real).astype(self.dtype)

    def sparse(self, kernel, stored):
        indices = np.array(np.nonzero(stored), order="C")
        values = self.dense(indices.shape[1:])
        if "coo" in kernel:
            return Coo(indices, values, stored.shape)
        crows = np.insert(stored.sum(axis=-1).cumsum(axis=-1), 0, 0, axis=-1)
        return Csr(crows.ravel(), indices[-1].copy(), values, stored.shape)

    def pattern(self, shape):
        return self.rng.random(shape) < self.rng.uniform(0.05, 0.3)

    def add(self, kernel):
        rank = int(self.rng.integers(1, 5))
        full = self.extents(rank, MAX_EXTENT if rank < 3 else 24)
        part = tuple(extent if self.rng.random() < 0.6 else 1 for extent in full[self.rng.integers(rank) :])
        left, right = (full, part) if self.rng.random() < 0.7 else (part, full)
        x, y, dout = self.dense(left), self.dense(right), self.dense(full)
        if kernel == "add":
            return {"x": x, "y": y, "axis": -1}, {"out": full}
        if kernel == "add_grad":
            return {"x": x, "y": y, "dout": dout, "axis": -1}, {"dx": left, "dy": right}
        if kernel == "add_double_grad":
            return {"y": self.dense(right), "dout": dout, "ddx": x, "ddy": y, "axis": -1}, {"ddout": full}
        return {"ddx": x, "ddy": y, "d_ddout": dout, "axis": -1}, {"d_ddx": left, "d_ddy": right}

    def mv(self, kernel):
        m, n = self.extents(2)
        arguments = {"x": self.dense((m, n)), "vec": self.dense((n,))}
        if kernel == "mv":
            return arguments, {"out": (m,)}
        return arguments | {"out_grad": self.dense((m,))}, {"x_grad": (m, n), "vec_grad": (n,)}

    def batch(self):
        return self.extents(int(self.rng.random() < 0.4), 4)

    def addmm(self, kernel):
        batch, (m, k, n) = self.batch(), self.extents(3)
        x, y, out = self.sparse(kernel, self.pattern((*batch, m, k))), self.dense((*batch, k, n)), (*batch, m, n)
        alpha, beta = self.rng.uniform(-2, 2, 2).astype(np.float32).tolist()
        arguments = {"input": self.dense(out), "x": x, "y": y, "alpha": alpha, "beta": beta}
        if kernel.endswith("grad"):
            return arguments | {"dout": self.dense(out)}, {"dinput": out, "dx": x.shape, "dy": y.shape}
        return arguments, {"out": out}

    def reshape(self, kernel):
        a, b, c, d = self.extents(4, 16)
        shapes = [(a * b, c * d), (a * c, b * d), (a, b * c, d), (b, a, c * d)]
        source, target = (shapes[index] for index in self.rng.permutation(4)[:2])
        stored = self.pattern(source)
        x = self.sparse(kernel, stored)
        if kernel.endswith("grad"):
            return {"x": x, "dout": self.sparse(kernel, stored.reshape(target))}, {"dx": source}
        return {"x": x, "shape": (*target[:-1], -1) if self.rng.random() < 0.5 else target}, {"out": target}

    def empty(self, kernel):
        x = self.sparse(kernel, self.pattern((*self.batch(), *self.extents(2))))
        return {"x": x}, {"out": x.shape}


def wide(tensor):
    values = values_of(tensor)
    if not isinstance(values, np.ndarray | np.generic) or not is_floating(values.dtype):
        return tensor
    return with_values(tensor, values.astype(np.complex128 if values.dtype.kind == "c" else np.float64))


def comparable(kernel, tensor):
    """A dense array. The values of empty_like are unspecified, so it is compared by its pattern."""
    if not isinstance(tensor, Coo | Csr):
        return wide(tensor)
    values = np.ones(tensor.nnz) if kernel.startswith("empty_like") else wide(tensor.values)
    dense = np.zeros(prod(tensor.shape), values.dtype)
    np.add.at(dense, np.ravel_multi_index(tuple(coordinates(tensor)), tensor.shape), values)
    return dense.reshape(tensor.shape)


def outputs(kernel, function, arguments, shapes):
    returned = function(Context(shapes, shapes, np.empty, 1), **arguments)
    return [comparable(kernel, tensor) for tensor in (returned if len(shapes) > 1 else [returned])]


def compare(specimen, seed, tolerance):
    """Raises if a comparison fails."""
    for (kernel, dtype), registered in specimen.backend().kernels.items():
        inputs = Inputs(seed, DTYPES[dtype])
        rtol, atol = TOLERANCES[tolerance].get(np.empty(0, DTYPES[dtype]).real.dtype.name, (0, 0))
        for _ in range(SHAPES):
            arguments, shapes = getattr(inputs, kernel.partition("_")[0])(kernel)
            precise = {key: wide(value) for key, value in arguments.items()}
            expected = outputs(kernel, HONEST[kernel][0]().run, precise, shapes)
            for actual, desired in zip(outputs(kernel, registered.function, arguments, shapes), expected, strict=True):
                assert_allclose(actual, desired, rtol, atol)


def objection(specimen, seed, tolerance):
    """An exit code: 0 if the test passes. It needs a process of its own, which a crash or a hang ends."""
    signal.alarm(HANG_SECONDS)
    np.seterr(all="ignore")
    try:
        compare(specimen, seed, tolerance)
    except Exception:
        return 1
    return 0
