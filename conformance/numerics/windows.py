"""Windows that slide over the spatial axes of a tensor, as those of pooling and convolution do."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from ...backends.errors import InvalidArgument


@dataclass(frozen=True)
class Windows:
    """Those along one axis, a row each."""

    #: The place of each tap in the input, which may lie outside it.
    taps: np.ndarray
    inside: np.ndarray
    #: How many taps of each window lie in the input or its padding.
    padded: np.ndarray

    @property
    def count(self) -> int:
        return len(self.taps)

    @cached_property
    def links(self) -> np.ndarray:
        """A column for each tap that is inside: its place in the input, its place in its window, and that window."""
        windows, offsets = np.nonzero(self.inside)
        return np.array([self.taps[self.inside], offsets, windows])

    @cached_property
    def runs(self) -> list[tuple[int, slice, slice]]:
        """Each tap that some sliding windows have inside: where it lies in the input, and which those are."""
        taps = np.flatnonzero(self.inside.any(0))
        firsts, counts = self.inside.argmax(0)[taps].tolist(), np.bincount(self.links[1])[taps].tolist()
        step = int(self.taps[1, 0] - self.taps[0, 0]) if self.count > 1 else 1
        starts = self.taps[firsts, taps].tolist()
        return [
            (tap, slice(start, start + (count - 1) * step + 1, step), slice(first, first + count))
            for tap, start, first, count in zip(taps.tolist(), starts, firsts, counts, strict=True)
        ]

    @property
    def places(self) -> np.ndarray:
        """The taps, with those outside moved to a place that can be read."""
        return np.where(self.inside, self.taps, 0)

    def first(self, count: int) -> "Windows":
        return self if count == self.count else Windows(self.taps[:count], self.inside[:count], self.padded[:count])

    @staticmethod
    def pads(
        paddings: Sequence[int], algorithm: str, extents: Sequence[int], reaches: Sequence[int], strides: Sequence[int]
    ) -> list[tuple[int, int]]:
        """The padding before and after each axis. SAME puts an odd one after."""
        rank = len(extents)
        if len(paddings) not in (rank, 2 * rank) or min(paddings) < 0:
            raise InvalidArgument(f"paddings is {list(paddings)}; it needs {rank} or {2 * rank} numbers, none negative")
        if len(strides) != rank or len(reaches) != rank or min(*strides, *reaches) < 1:
            raise InvalidArgument(
                f"the window {list(reaches)} and the strides {list(strides)} need {rank} positive numbers"
            )
        if algorithm == "SAME":
            needs = (max((-(-n // s) - 1) * s + k - n, 0) for n, k, s in zip(extents, reaches, strides, strict=True))
            return [(need // 2, need - need // 2) for need in needs]
        both = np.repeat(paddings, 2 * rank // len(paddings)) * (algorithm != "VALID")
        return [(int(before), int(after)) for before, after in both.reshape(rank, 2)]

    # A call asks for the same ones at each shape check and in each piece.
    @staticmethod
    @lru_cache(maxsize=4)
    def sliding(
        extent: int, size: int, stride: int, pads: tuple[int, int], ceil: bool = False, dilation: int = 1
    ) -> "Windows":
        """With `ceil`, a last window may hang over the end of the padding."""
        room = extent + sum(pads) - (size - 1) * dilation - 1 + (stride - 1) * ceil
        if room < 0 or not extent:
            raise InvalidArgument(
                f"a window of {size} does not fit an extent of {extent} with the padding {list(pads)}"
            )
        taps = np.arange(room // stride + 1)[:, None] * stride - pads[0] + np.arange(size) * dilation
        return Windows(taps, (taps >= 0) & (taps < extent), (taps < extent + pads[1]).sum(axis=1))

    @staticmethod
    def adaptive(extent: int, count: int) -> "Windows":
        """`count` windows that cover the extent, and overlap where it does not divide."""
        if not extent:
            raise InvalidArgument("an extent of 0 has no windows")
        starts, ends = np.arange(count) * extent // count, -(-np.arange(1, count + 1) * extent // count)
        return Windows.between(starts, ends)

    @staticmethod
    def between(starts: np.ndarray, ends: np.ndarray) -> "Windows":
        """Each from its start up to its end. These may have leading axes, as the bins of several boxes do."""
        taps = starts[..., None] + np.arange((ends - starts).max(initial=1))
        return Windows(taps, taps < ends[..., None], np.maximum(ends - starts, 0))
