"""`cpu:numpy`: every kernel and dtype in plain NumPy and SciPy. It is the baseline, and the backend to read first."""

import numpy as np
import scipy

from ..dtypes import COMPLEX, HALF, REAL, SMALL, WIDE
from ..protocol import Backend
from . import add, addmm, empty_like, mv, reshape

_KERNELS = (
    (add.add, WIDE + SMALL + COMPLEX),
    (add.add_grad, WIDE + SMALL + COMPLEX),
    (add.add_double_grad, WIDE + COMPLEX),
    (add.add_triple_grad, WIDE + COMPLEX),
    (mv.mv, REAL),
    (mv.mv_grad, REAL),
)
_SPARSE_KERNELS = (
    ("addmm_{}_dense", addmm.addmm, REAL),
    ("addmm_{}_dense_grad", addmm.addmm_grad, REAL),
    ("reshape_{}", reshape.reshape, WIDE + SMALL),
    ("reshape_{}_grad", reshape.reshape_grad, WIDE + SMALL),
    ("empty_like_{}", empty_like.empty_like, WIDE + SMALL + COMPLEX),
)


def load(variant: str) -> Backend:
    backend = Backend("cpu:numpy", versions={"numpy": np.__version__, "scipy": scipy.__version__})
    # Overflow and NaN are results here, and NumPy's warnings about them are noise.
    quiet = np.errstate(all="ignore")
    for function, dtypes in _KERNELS:
        backend.kernel(function.__name__, dtypes + HALF, strided=True)(quiet(function))
    for name, function, dtypes in _SPARSE_KERNELS:
        for layout in ("coo", "csr"):
            backend.kernel(name.format(layout), dtypes + HALF)(quiet(function))
    return backend
