"""Long sums drift.

The gradients of add and mv keep one running sum in the dtype itself. `--tag large` finds it.
"""

import paddle
from paddle import _C_ops

tenths, y = paddle.full([1_000_000, 4], 0.1), paddle.ones([4])
print(round(float(_C_ops.add_grad(tenths, y, tenths, -1)[1][0])))  # 100958, not 100000
