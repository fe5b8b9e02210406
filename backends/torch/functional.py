"""Kernels from functions that have the signatures of torch.nn.functional's, with gradients by autograd."""

import inspect
from collections.abc import Callable, Iterator
from typing import Any

from torch import Tensor

from ..errors import Unsupported
from ..protocol import Context
from .attention import seed_of, seeded, with_causal
from .counterparts import recorded

#: A kernel's name, its function, and the keywords of `Backend.kernel`.
Entry = tuple[str, Callable[..., Any], dict[str, Any]]


def _contiguous(outputs: tuple[Any, ...]) -> tuple[Any, ...]:
    return tuple(each.contiguous() if isinstance(each, Tensor) else each for each in outputs)


def _gradient(name: str, outputs: str, record: Callable[..., Callable[[], tuple[Any, ...]]]) -> Entry:
    """`record` runs the forward pass, which is not timed."""

    def kernel(ctx: Context, backward: Callable[[], tuple[Any, ...]]) -> tuple[Any, ...]:
        return tuple(each if ctx.wants(out) else None for out, each in zip(outputs.split(), backward(), strict=True))

    return name, kernel, {"prepare": lambda ctx, **given: {"backward": record(**given)}, "finish": _contiguous}


def _unused(ctx: Context, name: str) -> Tensor:
    """Zeros, since poison that is left here would be taken for the cause of a failure in another output."""
    return ctx.empty(ctx.shape(name), ctx.dtype(name)).zero_()


def _differentiable(out: Tensor) -> Tensor:
    if not out.requires_grad:
        raise Unsupported("autograd has no gradient of this function")
    return out


def of_attention(function: Callable[..., Tensor]) -> Iterator[Entry]:
    """It gets only the keywords that a call needs. Without `enable_gqa`, it gets a copy of a key head for each head."""
    parameters = inspect.signature(function).parameters if inspect.isfunction(function) else None
    open_ended = parameters is None or any(each.kind is each.VAR_KEYWORD for each in parameters.values())

    def takes(keyword: str) -> bool:
        return open_ended or keyword in (parameters or ())

    def attend(q: Tensor, k: Tensor, v: Tensor, mask: Tensor | None, dropout: float, causal: bool) -> Tensor:
        (q, k, v), group = (each.transpose(1, 2) for each in (q, k, v)), q.shape[2] // k.shape[2]
        if causal and mask is not None:
            mask, causal = with_causal(mask, q.shape[2], k.shape[2]), False
        if group > 1 and not takes("enable_gqa"):
            k, v, group = k.repeat_interleave(group, 1), v.repeat_interleave(group, 1), 1
        keywords = {
            "attn_mask": mask,
            "dropout_p": dropout or None,
            "is_causal": causal or None,
            "enable_gqa": group > 1 or None,
        }
        needed = {name: value for name, value in keywords.items() if value is not None}
        for name in (name for name in needed if not takes(name)):
            raise Unsupported(f"the function takes no {name}")
        return function(q, k, v, **needed).transpose(1, 2)

    def forward(ctx: Context, q: Tensor, k: Tensor, v: Tensor, **given: Any) -> tuple[Any, ...]:
        dropout = 0.0 if given["is_test"] else given["dropout"]
        with seeded(seed := seed_of(given["fixed_seed_offset"], dropout, q.device), dropout):
            out = attend(q, k, v, given["attn_mask"], dropout, given["causal"])
        return out, None, _unused(ctx, "softmax_lse"), seed

    def record(q: Tensor, k: Tensor, v: Tensor, dout: Tensor, seed_offset: Tensor, **given: Any) -> Any:
        rest = given["attn_mask"], given["dropout"], given["causal"]
        with seeded(seed_offset, given["dropout"]):
            return recorded(lambda q, k, v: _differentiable(attend(q, k, v, *rest)), dout, q, k, v)

    yield "flash_attn", forward, {"finish": _contiguous, "saves": False}
    yield _gradient("flash_attn_grad", "dq dk dv", record)


def of_rms_norm(function: Callable[..., Tensor]) -> Iterator[Entry]:
    def forward(ctx: Context, x: Tensor, scale: Any, normalized_shape: list[int], epsilon: float) -> tuple[Any, ...]:
        return function(x, normalized_shape, scale, epsilon), _unused(ctx, "invvar")

    def record(x: Tensor, scale: Any, y_grad: Tensor, normalized_shape: list[int], epsilon: float, **_: Any) -> Any:
        return recorded(
            lambda x, scale: _differentiable(function(x, normalized_shape, scale, epsilon)), y_grad, x, scale
        )

    yield "rms_norm", forward, {"finish": _contiguous, "saves": False}
    yield _gradient("rms_norm_grad", "x_grad scale_grad", record)
