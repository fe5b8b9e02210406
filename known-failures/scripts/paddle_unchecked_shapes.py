"""Dense kernels do not check their shapes.

The gradients of add and mv take a dout of any shape, and run past the end of one that is too small. add takes an
operand that overhangs the other at `axis` if its last extents are 1, and corrupts the heap.
"""

import paddle
from paddle import _C_ops

x, y = paddle.ones([4, 3]), paddle.ones([3])
print(list(_C_ops.add_grad(x, y, paddle.ones([2, 3]), -1)[1].shape))  # [3], not an error
print(list(_C_ops.mv_grad(x, y, paddle.ones([3]))[0].shape))  # [4, 3], not an error
