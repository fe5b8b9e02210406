"""Norms of vectors, logsumexp, and their gradients."""

from math import isinf
from typing import Any

import torch
from torch import Tensor
from torch.linalg import vector_norm

from ..errors import Unsupported
from .counterparts import Counterparts, backward, widened
from .reduction import over

_frobenius_norm = over(lambda x, dims, keep_dim: vector_norm(x, 2, dims, keep_dim))
_logsumexp = over(torch.logsumexp)


def _squared_l2_norm(x: Tensor) -> Tensor:
    return x.square().sum().reshape(1)


def _p_norm(x: Tensor, porder: float, axis: int, epsilon: float, keepdim: bool, asvector: bool) -> Tensor:
    if not x.numel() and (porder < 0 or isinf(porder)):
        raise Unsupported(f"PyTorch has no norm of order {porder} of no elements")
    return vector_norm(x, porder, None if asvector else axis, keepdim)


def _p_norm_grad(x: Tensor, out: Tensor, up: Tensor, porder: float, axis: int, *attrs: Any) -> Tensor:
    """PyTorch shares the gradient of a largest or smallest |x| among ties, each of which gets all of it here."""
    gradient = backward(_p_norm)(x, up, porder, axis, *attrs)
    if not isinf(porder):
        return gradient
    epsilon, _, asvector = attrs
    tied = x.abs() == _p_norm(x, porder, axis, epsilon, True, asvector)
    return gradient * tied.sum(None if asvector else axis, keepdim=True)


COUNTERPARTS: Counterparts = {
    "squared_l2_norm": widened(_squared_l2_norm),
    "squared_l2_norm_grad": backward(_squared_l2_norm),
    "frobenius_norm": _frobenius_norm,
    "frobenius_norm_grad": lambda x, out, up, *attrs: backward(_frobenius_norm)(x, up.real, *attrs),
    "p_norm": _p_norm,
    "p_norm_grad": widened(_p_norm_grad),
    "logsumexp": widened(_logsumexp),
    "logsumexp_grad": backward(_logsumexp, skipped=1),
}
