import torch

# %% softmax-empty-dense-dim
x = torch.sparse_coo_tensor([[0, 1]], torch.zeros(2, 0), (2, 0))
print(torch.sparse.softmax(x, 0).coalesce().indices().tolist())  # [[]], not [[0, 1]]

# %% softmax-vast
x = torch.sparse_coo_tensor([[2**50 - 1], [0]], [1.0], (2**50, 2))
torch.sparse.softmax(x, 1)  # raises RuntimeError: bad_alloc
