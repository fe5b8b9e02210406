"""Dropout, and its gradient."""

import numpy as np


def dropout(
    x: np.ndarray, seed_tensor: np.ndarray | None, p: float, is_test: bool, mode: str, seed: int, fix_seed: bool
) -> tuple[np.ndarray, np.ndarray]:
    chosen = seed * fix_seed if seed_tensor is None else int(seed_tensor[0])
    mask = np.random.default_rng(chosen % 2**64 or None).random(x.shape) >= p
    return dropout_grad(mask, x, p, is_test, mode), mask


def dropout_grad(mask: np.ndarray, out_grad: np.ndarray, p: float, is_test: bool, mode: str) -> np.ndarray:
    upscale = mode == "upscale_in_train"
    if is_test:
        return out_grad if upscale else out_grad * (1 - p)
    return np.where(mask, out_grad / (1 - p) if upscale and p < 1 else out_grad, 0)
