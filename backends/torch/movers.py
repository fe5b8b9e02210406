"""Kernels that join tensors or cut one into several."""

import torch
from torch import Tensor

from .counterparts import Counterparts


def _split(x: Tensor, sections: list[int], axis: int) -> tuple[Tensor, ...]:
    return x.split([x.shape[int(axis)] - sum(sections) - 1 if each == -1 else each for each in sections], int(axis))


COUNTERPARTS: Counterparts = {
    "concat": lambda x, axis: torch.cat(x, int(axis)),
    "concat_grad": lambda x, up, axis: up.split([each.shape[int(axis)] for each in x], int(axis)),
    "stack": torch.stack,
    "stack_grad": torch.unbind,
    "split": _split,
    "split_with_num": lambda x, num, axis: x.tensor_split(num, int(axis)),
}
