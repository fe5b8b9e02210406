"""add_double_grad ignores axis for a lone operand.

`expand` aligns the last dimensions, so the result is wrong or a valid call is refused. Only the operator takes `axis`.
"""

import numpy as np
import paddle
from paddle.base import core
from paddle.base.proto import framework_pb2

scope, op = core.Scope(), framework_pb2.OpDesc(type="elementwise_add_grad_grad")
for name, value in {"Y": [0, 0], "DOut": [[0, 0], [0, 0]], "DDY": [5, 7]}.items():
    scope.var(name).get_tensor().set(np.float32(value), paddle.CPUPlace())
    op.inputs.add(parameter=name, arguments=[name])
op.outputs.add(parameter="DDOut", arguments=["DDOut"])
op.attrs.add(name="axis", type=framework_pb2.INT, i=0)
ddout = scope.var("DDOut").get_tensor()
core.Operator.create(op.SerializeToString()).run(scope, paddle.CPUPlace())
print(np.array(ddout).tolist())  # [[5.0, 7.0], [5.0, 7.0]], not [[5.0, 5.0], [7.0, 7.0]]
