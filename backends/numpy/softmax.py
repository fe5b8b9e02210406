"""Softmax, and its gradient."""

import numpy as np


def softmax(x: np.ndarray, axis: int) -> np.ndarray:
    powers = np.exp(x - x.max(axis, keepdims=True, initial=-np.inf))
    return powers / powers.sum(axis, keepdims=True)


def softmax_grad(out: np.ndarray, out_grad: np.ndarray, axis: int) -> np.ndarray:
    return out * (out_grad - (out_grad * out).sum(axis, keepdims=True))
