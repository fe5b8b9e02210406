"""reshape_csr never writes crows when there are no entries.

The result is right only where the memory happened to hold zeros.
"""

import ctypes

import numpy as np
import paddle

x = paddle.sparse.sparse_csr_tensor([0, 0, 0], np.zeros(0, "int64"), np.zeros(0, "float32"), [2, 3])
ctypes.CDLL(None).mallopt(-6, 0x100)  # M_PERTURB: glibc fills new memory with 0xFF
print(paddle.sparse.reshape(x, [3, 2]).crows().tolist())  # [-1, -1, -1, -1], not [0, 0, 0, 0]
