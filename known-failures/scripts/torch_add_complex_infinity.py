"""Complex add spreads an infinity to the other part.

It computes x + (1+0j)·y, and 0 times infinity is NaN.
"""

import torch

x, y = torch.tensor([1 + 1j]), torch.tensor([complex(1, torch.inf)])
print((x + y).item())  # (nan+infj), not (2+infj)
