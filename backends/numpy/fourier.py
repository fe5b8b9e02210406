"""Fourier transforms."""

from typing import Any

import numpy as np
import scipy.fft


def fft_c2c(x: np.ndarray, axes: list[int], normalization: str, forward: bool) -> Any:
    return (scipy.fft.fftn if forward else scipy.fft.ifftn)(x, axes=axes, norm=normalization)
