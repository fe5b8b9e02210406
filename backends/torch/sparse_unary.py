"""Pointwise kernels on the stored values of sparse tensors."""

from ..plain import on_values
from . import rectifier
from .counterparts import Counterparts

COUNTERPARTS: Counterparts = {
    "relu_sparse": on_values(rectifier.COUNTERPARTS["relu"]),
    "relu_sparse_grad": on_values(rectifier.COUNTERPARTS["relu_grad"], inputs=2),
}
