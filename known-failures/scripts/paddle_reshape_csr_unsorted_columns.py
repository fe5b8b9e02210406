"""reshape_csr misplaces unsorted columns."""

import paddle

x = paddle.sparse.sparse_csr_tensor([0, 3], [5, 0, 3], [1.0, 2.0, 3.0], [1, 6])
out = paddle.sparse.reshape(x, [3, 2]).to_dense()
print(out.astype("int64").tolist())  # [[2, 1], [0, 3], [0, 0]], not [[2, 0], [0, 3], [0, 1]]
