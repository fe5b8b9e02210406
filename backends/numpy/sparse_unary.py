"""Pointwise kernels on the stored values of sparse tensors."""

from ..plain import on_values
from . import activation

relu_sparse = on_values(activation.relu)
relu_sparse_grad = on_values(activation.relu_grad, inputs=2)
