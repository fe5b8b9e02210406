"""Sparse reshape accepts invalid arguments.

It accepts a changed dense dim and an extent that the index dtype cannot hold, and the gradient accepts a dout with
another cell count. The constructors accept a negative index, a column past the extent and decreasing `crows`.
"""

import paddle

x = paddle.sparse.sparse_coo_tensor([[1], [2]], [[1.0, 2.0]], [2, 3, 2])
out = paddle.sparse.reshape(x, [4, 3])
print(list(out.shape), list(out.values().shape))  # [4, 3] [1, 2], not an error
print(paddle.sparse.sparse_csr_tensor([0, 1], [7], [1.0], [1, 3]).cols().tolist())  # [7], not an error
