import torch
from torch.nn.functional import scaled_dot_product_attention

# %% nan-becomes-zero
q, k = torch.full((1, 1, 1, 8), torch.nan), torch.ones(1, 1, 3, 8)
print(scaled_dot_product_attention(q, k, k)[0, 0, 0, 0].item())  # 0.0, not nan

# %% no-keys
q, k = torch.full((1, 1, 2, 8), 5000, dtype=torch.float16), torch.ones(1, 1, 0, 8, dtype=torch.float16)
out = scaled_dot_product_attention(q.requires_grad_(), k, k)
print(out[0, 0, 0, 0].item())  # nan, not 0.0
print(torch.autograd.grad(out, q, q.detach())[0][0, 0, 0, 0].item())  # nan, not 0.0

# %% half-sums
q, v = torch.ones(1, 1, 2**18, 8, dtype=torch.bfloat16), torch.ones(1, 1, 2, 8, dtype=torch.bfloat16)
out = scaled_dot_product_attention(q, v.clone(), v.requires_grad_())
print(torch.autograd.grad(out, v, 0.375 * q)[0][0, 0, 0, 0].item())  # 16384.0, not 49152.0
q = torch.ones(1, 1024, 1, 8, dtype=torch.bfloat16)
out = scaled_dot_product_attention(q, v.detach(), v, enable_gqa=True)
print(torch.autograd.grad(out, v, q)[0][0, 0, 0, 0].item())  # 128.0, not 512.0
