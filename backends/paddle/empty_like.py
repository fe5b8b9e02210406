"""A sparse tensor's structure with new values."""

from paddle import Tensor

from ..errors import Unsupported
from ..protocol import Context


def empty_like(ctx: Context, x: Tensor) -> Tensor:
    raise Unsupported("PHI registers sparse empty_like, but Paddle has no Python binding or operator for it")
