"""Copying tokens into a buffer in which each expert's are together, and adding them up again."""

from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from .counterparts import Counterparts


def _permute(x: Tensor, scale: Any, routes: Tensor, shares: Tensor, count: int, _: Any, *attrs: Any) -> tuple[Any, ...]:
    """An expert's tokens come by the rank of their choice, which is not PHI's order."""
    choice, token = (routes.T >= 0).nonzero().T
    expert, order = routes[token, choice].long().sort(stable=True)
    token, choice, counts = token[order], choice[order], expert.bincount(minlength=count)
    gaps = -counts % attrs[0]
    rows = torch.arange(len(expert), device=x.device) + (gaps.cumsum(0) - gaps)[expert]
    size = int((counts + gaps).sum()) if attrs[-1] < 0 else attrs[-1]

    def placed(entries: Tensor, padding: int = 0) -> Tensor:
        return entries.new_full((size, *entries.shape[1:]), padding).index_put((rows,), entries)

    rowmap = rows.new_full((len(x), count), -1).index_put((token, expert), rows)
    tokens = placed(x[token]) if x.itemsize > 1 else placed(x.view(torch.uint8)[token]).view(x.dtype)
    return (
        tokens,
        rowmap,
        placed(shares[token, choice]),
        scale if scale is None else placed(scale[token]),
        placed(expert, -1),
    )


def _unpermute(x: Tensor, rowmap: Tensor, routes: Tensor, shares: Tensor, *attrs: Any) -> tuple[Tensor, Tensor]:
    token, rows = (rowmap >= 0).nonzero()[:, 0], rowmap[rowmap >= 0]
    each = x[rows] * shares[rows, None] if attrs[-1] else x[rows].float()
    each = each if attrs[-2] else each.to(x.dtype)
    taken = functional.pad(rowmap, (0, 1), value=-1).gather(1, routes.long() % (rowmap.shape[1] + 1))
    return each.new_zeros(len(routes), x.shape[1]).index_add(0, token, each), functional.pad(shares, (0, 1))[taken]


COUNTERPARTS: Counterparts = {"moe_permute": _permute, "moe_unpermute": _unpermute}
