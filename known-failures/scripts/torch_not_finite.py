import torch
from torch import inf, nan
from torch.nn import functional


def many(value, dtype=torch.float32):
    """Enough copies to fill the vector registers."""
    return torch.full((64,), value, dtype=dtype)


def grad(function, x, dout):
    x = torch.tensor(x, requires_grad=True)
    return torch.autograd.grad(function(x), x, torch.tensor(dout))[0]


# %% complex-add
x, y = torch.tensor([1 + 1j]), torch.tensor([complex(1, inf)])
print((x + y).item())  # (nan+infj), not (2+infj)
print((x - y).item())  # (nan-infj), not -infj

# %% complex-accumulate
y = torch.full((2, 1, 2), complex(1, inf))
print(torch.zeros_like(y).index_add_(1, torch.tensor([0]), y)[0, 0, 0].item())  # (nan+infj), not (1+infj)

# %% complex-embedding-grad
dout, ids = torch.tensor([[complex(1, inf)]]), torch.tensor([0])
print(torch.ops.aten.embedding_dense_backward(dout, ids, 1, -1, False).item())  # (nan+infj), not (1+infj)

# %% complex-sparse-add
y = torch.tensor([complex(1, inf)]).to_sparse()
print((y + y).to_dense().item())  # (nan+nanj), not (2+infj)
print(y.to_dense().item())  # (nan+infj), not (1+infj)

# %% complex-mask
mask = torch.ones(1, 2, dtype=torch.complex64).to_sparse()
print(torch.tensor([[complex(1, inf), 0]]).sparse_mask(mask).values()[0].item())  # (nan+infj), not (1+infj)
print(torch.tensor([[complex(-0.0, -1), 0]]).sparse_mask(mask).values()[0].real.item())  # 0.0, not -0.0

# %% addmm-beta-0
x, y = torch.zeros(1, 1).to_sparse(), torch.ones(1, 1)
print(torch.addmm(torch.tensor([[nan]]), x, y, beta=0).item())  # nan, not 0.0

# %% copysign-grad
print(grad(lambda x: torch.copysign(x, torch.tensor(1.0)), 0.0, inf).item())  # nan, not 0.0

# %% pow-grad
print(grad(lambda y: torch.pow(torch.tensor(0.0), y), 2.0, inf).item())  # nan, not 0.0

# %% sinh-overflow
print(torch.sinh(many(89))[0].isinf().item())  # True, not False
print(torch.cosh(many(710, torch.float64))[0].isinf().item())  # True, not False

# %% lgamma-overflow
print(torch.lgamma(many(4.0708e36, torch.bfloat16))[0].isinf().item())  # True, not False

# %% remainder-overflow
print(torch.remainder(many(2.0**100), many(2.0**-100))[0].item())  # nan, not 0.0

# %% log1p-subnormal
print(torch.log1p(torch.tensor(1e-40 + 1e-40j)).isnan().item())  # True, not False

# %% conv-subnormal
x, weight = torch.full((2, 2, 8, 8), 2.0**-130), torch.ones(2, 2, 3, 3)
print(functional.conv2d(x.bfloat16(), weight.bfloat16())[0, 0, 0, 0].item() / 2.0**-130)  # 0.0, not 18.0

# %% conv-infinity
x, weight = torch.ones(2, 7, 11, 10, dtype=torch.bfloat16), torch.ones(6, 5, 2, 3, dtype=torch.bfloat16)
x[..., 5] = inf
out = functional.conv2d(x.movedim(3, 1), weight, groups=2)
print(out[:, :3].isnan().any().item())  # True, not False
