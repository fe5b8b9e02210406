"""Pointwise kernels on the stored values of sparse tensors."""

from ...backends.dtypes import REAL
from ...backends.tensors import Layout
from ..spec.lifting import on_values
from . import rectifier

relu_csr = on_values(rectifier.relu, Layout.CSR, REAL)
relu_csr_grad = on_values(rectifier.relu_grad, Layout.CSR, REAL, of=relu_csr)
