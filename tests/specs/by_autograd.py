"""A backend for record.py, from PyTorch: the kernels that PHI gets wrong or lacks, or that need its own scratch."""

import numpy as np
import torch
from torch.nn import functional

from phi_run.backends import Backend

backend = Backend("PyTorch's autograd", versions={"torch": torch.__version__})
kernel = lambda name: backend.kernel(name, ["float64"])  # noqa: E731


def leaves(*arrays):
    return [torch.tensor(each, requires_grad=True) for each in arrays]


def arrays(tensors):
    return [each.detach().numpy() for each in tensors]


@kernel("rnn_grad")
def rnn_grad(ctx, x, pre_state, weight_list, sequence_length, out_grad, state_grad, **attrs):
    """Of one LSTM layer, in one direction."""
    x, h, c, *weights = inputs = leaves(x, *pre_state, *weight_list)
    layer = torch.nn.LSTM(attrs["input_size"], attrs["hidden_size"], dtype=x.dtype)
    packed = torch.nn.utils.rnn.pack_padded_sequence(x, sequence_length.tolist(), enforce_sorted=False)
    out, state = torch.func.functional_call(
        layer, dict(zip(layer.state_dict(), weights, strict=True)), (packed, (h, c))
    )
    out = torch.nn.utils.rnn.pad_packed_sequence(out, total_length=len(x))[0]
    found = arrays(torch.autograd.grad([out, *state], inputs, leaves(out_grad, *state_grad)))
    return found[0], found[1:3], found[3:]


def second(forward, x, scale, dy, *dd):
    x, scale, dy, bias = leaves(x, scale, dy, scale)
    first = torch.autograd.grad(forward(x, scale, bias), [x, scale, bias], dy, create_graph=True)
    return arrays(torch.autograd.grad(first, [x, scale, dy], leaves(*dd)))


@kernel("instance_norm_double_grad")
def instance_norm_double_grad(ctx, x, scale, dy, ddx, ddscale, ddbias, epsilon, **saved):
    def forward(x, scale, bias):
        return functional.instance_norm(x, weight=scale, bias=bias, eps=epsilon)

    return second(forward, x, scale, dy, ddx, ddscale, ddbias)


@kernel("batch_norm_double_grad")
def batch_norm_double_grad(ctx, x, scale, y_grad, x_grad_grad, scale_grad_grad, bias_grad_grad, epsilon, **others):
    def forward(x, scale, bias):
        return functional.batch_norm(x, None, None, scale, bias, training=True, eps=epsilon)

    return second(forward, x, scale, y_grad, x_grad_grad, scale_grad_grad, bias_grad_grad)


@kernel("spectral_norm_grad")
def spectral_norm_grad(ctx, weight, u, v, out_grad, dim, power_iters, eps):
    """Of a matrix, along its first axis. PyTorch's own layer floors a norm at eps, where PHI adds it."""
    [matrix] = leaves(weight)
    for _ in range(power_iters):
        v = u @ weight / (np.linalg.norm(u @ weight) + eps)
        u = weight @ v / (np.linalg.norm(weight @ v) + eps)
    out = matrix / (torch.tensor(u) @ matrix @ torch.tensor(v))
    return arrays(torch.autograd.grad(out, matrix, torch.tensor(out_grad)))[0]


@backend.kernel("fused_softmax_mask_upper_triangle", ["float32", "float64"])
def fused_softmax_mask_upper_triangle(ctx, x):
    later = torch.ones(x.shape[-2:], dtype=torch.bool).triu(1)
    return torch.tensor(x).masked_fill(later, -torch.inf).softmax(-1).masked_fill(later, 0).numpy()
