"""Pointwise kernels on the stored values of sparse tensors."""

from ..plain import on_values
from . import rectifier

relu_sparse = on_values(rectifier.relu)
relu_sparse_grad = on_values(rectifier.relu_grad, inputs=2)
