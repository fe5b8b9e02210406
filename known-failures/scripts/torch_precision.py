import torch
from torch import bfloat16, float16
from torch.nn import functional


def tensor(values, dtype):
    return torch.tensor(values, dtype=dtype, requires_grad=True)


def grad(function, x, dout):
    return torch.autograd.grad(function(x), x, torch.as_tensor(dout, dtype=x.dtype))[0]


# %% addmm-half
zero, x, y = torch.zeros(1, 1), torch.ones(1, 4096).to_sparse(), torch.ones(4096, 1)
print(torch.addmm(zero.half(), x.half(), y.half()).item())  # 2048.0, not 4096.0
print(torch.addmm(zero.bfloat16(), x.bfloat16(), y.bfloat16()).item())  # 256.0, not 4096.0

# %% rsqrt-half
print(tensor(11, bfloat16).rsqrt().item())  # 0.302734375, not 0.30078125

# %% floor-divide-half
x, y = torch.full((64,), -10672, dtype=float16), torch.full((64,), 7, dtype=float16)
print(torch.floor_divide(x, y)[0].item())  # -1526.0, not -1525.0

# %% prod-half
print(tensor([256, 256, 1 / 256], float16).prod().item())  # inf, not 256.0
print(tensor([1.0625] * 30, bfloat16).prod().item())  # 6.21875, not 6.15625

# %% sigmoid-grad-half
# The sigmoid is 0.6953125, and with this dout the gradient from that output is 0.097651.
print(f"{grad(torch.sigmoid, tensor(0.8252, float16), 0.4609375).item():.5f}")  # 0.09760, not 0.09766

# %% pow-half
print((tensor(500, float16) ** 1.7).item())  # 38784.0, not 38752.0
print((tensor(21, bfloat16) ** 3).item())  # 9216.0, not 9280.0

# %% softmax-half
x = tensor([[2.5, 0], [0.5, 0]], bfloat16)
print(x.softmax(0)[1, 0].item())  # 0.11962890625, not 0.119140625

# %% log-softmax-half
print(tensor([0, -6], bfloat16).log_softmax(0)[0].item())  # 0.0, not -0.002471923828125

# %% dropout-half
print(torch.native_dropout(tensor([7] * 64, bfloat16), 0.1, True)[0].max().item())  # 7.75, not 7.78125

# %% embedding-grad-half
ids, weight = torch.zeros(4096, dtype=torch.int64), tensor([[0]], bfloat16)
print(torch.autograd.grad(functional.embedding(ids, weight).sum(), weight)[0].item())  # 256.0, not 4096.0

# %% pool-grad-half
x = torch.zeros(1, 1, 63, 63, dtype=bfloat16)
x[0, 0, 31, 31] = 1
print(grad(lambda x: functional.max_pool2d(x, 32, 1).sum(), x.requires_grad_(), 1).max().item())  # 256.0, not 1024.0

# %% layer-norm-grad-half
torch.set_num_threads(1)
x, bias = tensor([[0, 1]] * 4096, bfloat16), tensor([0, 0], torch.float32)
out = functional.layer_norm(x, [2], torch.ones(2), bias)
print(torch.autograd.grad(out.sum(), bias)[0][0].item())  # 256.0, not 4096.0

# %% erf-near-zero
print(torch.erf(tensor([2**-30] * 64, bfloat16))[0].item() / 2**-30)  # 0.0, not 1.125

# %% trigamma-float64
print(f"{grad(torch.digamma, tensor(1, torch.float64), 1).item():.12f}")  # 1.644934067638, not 1.644934066848

# %% trigamma-negative
print(round(grad(torch.digamma, tensor(-5342891.5, torch.float32), 1).item()))  # 154, not 10

# %% conv-grad-half
x, weight = torch.ones(4096, 1, 1, 1, dtype=float16), tensor([[[[1]]]], float16)
print(torch.autograd.grad(functional.conv2d(x, weight).sum(), weight)[0].item())  # 2048.0, not 4096.0

# %% batch-norm-grad-half
x, dout = (tensor([[each] * 2 for each in row], bfloat16).T[None] for row in ([0, 1], [256, 1]))
bias = tensor([0, 0], torch.float32)
out = functional.batch_norm(x, None, None, torch.ones(2), bias, training=True)
print(torch.autograd.grad(out, bias, dout)[0][0].item())  # 256.0, not 257.0

# %% group-norm-cancels
x = (10_000 + torch.tensor([0.0, 1, 0, 1]).reshape(1, 2, 1, 2)).contiguous(memory_format=torch.channels_last)
print(round(functional.group_norm(x, 1).max().item()))  # 158, not 1

# %% batch-norm-grad-strided
x, scale = torch.ones(2, 2, 2, 2).contiguous(memory_format=torch.channels_last), torch.tensor([1.0, 9, 2, 9])[::2]
out = functional.batch_norm(x.requires_grad_(), torch.zeros(2), torch.ones(2), scale, eps=1e-12)
print(torch.autograd.grad(out, x, torch.ones_like(out))[0][0, 1, 0, 0].item())  # 9.0, not 2.0
