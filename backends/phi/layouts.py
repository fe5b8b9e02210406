"""The layouts that a call's tensors are labelled with, and what oneDNN's kernels need of their context."""

from collections.abc import Mapping, Sequence
from typing import Any

from ..errors import NotSent
from .shim import shim

#: Its number in PHI's DataLayout.
ONEDNN = 5


class Layouts:
    """Does for one call what Paddle's executor would. It does nothing for a kernel that has no use for layouts."""

    def __init__(self, call: int, onednn: bool, arguments: Mapping[str, Any]) -> None:
        self._call, self._onednn, self._arguments = call, onednn, arguments
        if onednn and arguments.get("data_format") == "NHWC":
            raise NotSent("Paddle gives oneDNN's kernels their tensors with the channels first")

    def label(self, inputs: Sequence[int]) -> None:
        """transfer_layout goes by its input's label, which its attribute only repeats."""
        if layout := ONEDNN if self._onednn else self._arguments.get("src_layout"):
            for tensor in inputs:
                shim().set_layout(self._call, tensor, layout)

    def begin(self) -> None:
        if self._onednn:
            alpha, beta = (self._arguments.get(name, 0.0) for name in ("fuse_alpha", "fuse_beta"))
            shim().onednn_begin(self._call, self._arguments.get("fuse_activation", "").encode(), alpha, beta)

    def end(self, outputs: Sequence[int]) -> None:
        for tensor in outputs if self._onednn else ():
            shim().onednn_end(self._call, tensor)
