"""The largest or the least elements of each row, and the gradient."""

from .counterparts import Counterparts

COUNTERPARTS: Counterparts = {
    "topk": lambda x, k, axis, largest, ordered: x.topk(int(k), axis, largest, ordered),
    "topk_grad": lambda x, indices, up, k, axis, *modes: up.new_zeros(x.shape).scatter_(axis, indices, up),
}
