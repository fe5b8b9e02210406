"""add_double_grad refuses a lone operand of rank 9.

Where ddx or ddy is absent, the other goes through `expand`, which stops at rank 8.
"""

import paddle

x, y, dout = paddle.ones([2] * 9), paddle.ones([2]), paddle.ones([2] * 9)
y.stop_gradient = dout.stop_gradient = False
(dy,) = paddle.grad(x + y, y, dout, create_graph=True)
paddle.grad(dy, dout)  # raises ValueError: must be less than or equal to 8
