"""Drawing a token from the likeliest ones."""

import zlib
from typing import Any

import torch
from torch import Tensor

from .counterparts import Counterparts


def _sample(x: Tensor, ps: Tensor, threshold: Any, seeds: Any, seed: int, k: int, mode: str) -> tuple[Tensor, ...]:
    """The seeds of all rows together fix one generator."""
    ordered, order = x.float().sort(descending=True)
    left = ps.reshape(-1, 1) - (ordered.cumsum(1) - ordered)
    weights = ordered.minimum(left).clamp(min=0) if mode == "truncated" else ordered * (left > 0)
    weights = weights if threshold is None else weights * (ordered >= threshold.reshape(-1, 1))
    weights[:, 0] += weights.sum(1) == 0
    seed = seed if seeds is None else zlib.crc32(seeds.cpu().numpy().tobytes())
    generator = None if seed == -1 else torch.Generator(x.device).manual_seed(seed)
    ids = order.gather(1, weights.multinomial(1, generator=generator))
    return x.gather(1, ids), ids, *x.topk(k)


COUNTERPARTS: Counterparts = {"top_p_sampling": _sample}
