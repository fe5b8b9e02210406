"""Pointwise kernels on the stored values of sparse tensors."""

from ...backends.dtypes import REAL
from ...backends.tensors import Layout
from ..spec.lifting import on_values
from . import activation

relu_csr = on_values(activation.relu, Layout.CSR, REAL)
relu_csr_grad = on_values(activation.relu_grad, Layout.CSR, REAL, of=relu_csr)
