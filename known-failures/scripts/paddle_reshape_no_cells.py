"""Sparse reshape mishandles a tensor with no cells.

A 0 in `shape` still copies an extent, where dense reshape takes it as 0. A -1 beside it divides by zero.
"""

import numpy as np
import paddle

paddle.disable_signal_handler()
x = paddle.sparse.sparse_csr_tensor([0], np.zeros(0, "int64"), np.zeros(0, "float32"), [0, 3])
print(list(paddle.sparse.reshape(x, [3, 0]).shape))  # [3, 3], not [3, 0]
paddle.sparse.reshape(x, [0, -1])  # dies with SIGFPE
