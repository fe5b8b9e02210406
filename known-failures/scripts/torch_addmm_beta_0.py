"""COO addmm with no entries reads input although beta is 0."""

import torch

nan, x, y = torch.full((1, 1), torch.nan), torch.zeros(1, 1).to_sparse(), torch.ones(1, 1)
print(torch.addmm(nan, x, y, beta=0).item())  # nan, not 0.0
