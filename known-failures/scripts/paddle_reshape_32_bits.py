"""Sparse reshape works out shapes in 32 bits.

A -1 is inferred from a 32-bit count of the cells, and extents are cut to 32 bits. With CSR the wrong shape leads to a
crash.
"""

import paddle

x = paddle.sparse.sparse_coo_tensor([[3], [999_999_999]], [1.0], [4, 1_000_000_000])
print(paddle.sparse.reshape(x, [2, -1]).shape[1])  # -147483648, not 2000000000
print(paddle.sparse.reshape(x, [4_000_000_000]).shape[0])  # -294967296, not 4000000000
