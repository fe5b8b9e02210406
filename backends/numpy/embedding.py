"""Rows of a table by their ids, and the gradient."""

import numpy as np


def embedding(inputx: np.ndarray, weight: np.ndarray, padding_idx: int) -> np.ndarray:
    kept = inputx != padding_idx
    if kept.all():
        return weight.take(inputx, axis=0)
    out = np.zeros((*inputx.shape, weight.shape[1]), weight.dtype)
    out[kept] = weight[inputx[kept]]
    return out


def embedding_grad(input: np.ndarray, weight: np.ndarray, out_grad: np.ndarray, padding_idx: int) -> np.ndarray:
    kept, weight_grad = input != padding_idx, np.zeros(weight.shape, out_grad.dtype)
    np.add.at(weight_grad, input[kept], out_grad[kept])
    return weight_grad
