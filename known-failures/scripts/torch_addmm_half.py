"""Half-precision COO addmm rounds after every term."""

import torch

zero, x, y = torch.zeros(1, 1), torch.ones(1, 4096).to_sparse(), torch.ones(4096, 1)
print(torch.addmm(zero.half(), x.half(), y.half()).item())  # 2048.0, not 4096.0
print(torch.addmm(zero.bfloat16(), x.bfloat16(), y.bfloat16()).item())  # 256.0, not 4096.0
