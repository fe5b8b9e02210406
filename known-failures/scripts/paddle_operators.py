import ctypes

import numpy as np
import paddle
from paddle.base import core
from paddle.base.proto import framework_pb2


def run(operator, outputs, axis=-1, **inputs):
    """The first output of one operator of the old static graph, which calls the kernel directly."""
    scope, op = core.Scope(), framework_pb2.OpDesc(type=operator)
    for name, value in inputs.items():
        scope.var(name).get_tensor().set(np.array(value, "float32"), paddle.CPUPlace())
        op.inputs.add(parameter=name, arguments=[name])
    for name in outputs:
        scope.var(f"{name}.out").get_tensor()
        op.outputs.add(parameter=name, arguments=[f"{name}.out"])
    op.attrs.add(name="axis", type=framework_pb2.INT, i=axis)
    core.Operator.create(op.SerializeToString()).run(scope, paddle.CPUPlace())
    return np.array(scope.var(f"{outputs[0]}.out").get_tensor()).tolist()


# %% add-axis
# AddDoubleGradImpl in elementwise_grad_kernel_impl.h gives a lone operand to expand, which has no axis.
ddout = run("elementwise_add_grad_grad", ["DDOut"], axis=0, Y=[0, 0], DOut=[[0, 0], [0, 0]], DDY=[5, 7])
print(ddout)  # [[5.0, 7.0], [5.0, 7.0]], not [[5.0, 5.0], [7.0, 7.0]]

# %% subtract-lower-rank
print(run("elementwise_sub_grad_grad", ["DDOut"], Y=[0], DOut=[0], DDX=5, DDY=[2]))  # [-3.0], not [3.0]

# %% divide-axis
x, y, out = np.ones(3), np.ones([2, 1, 2]), np.ones([2, 3, 2])
inputs = {"Y": y, "Out": out, "Out@GRAD": out, "DX": x, "DDX": x, "DDY": y}
run("elementwise_div_grad_grad", ["Y@GRAD", "DOut"], axis=1, **inputs)  # raises ValueError: dimension mismatch

# %% multiply-empty
ctypes.CDLL(None).mallopt(-6, 0x100)  # glibc now fills new memory with 0xFF
dx = run("elementwise_mul_grad_grad", ["X@GRAD", "Y@GRAD", "DDOut"], X=[1], Y=[], DOut=[], DDX=[1], DDY=[])
print(dx)  # [nan], not [0.0]

# %% multiply-triple-broadcast
inputs = {name: [1, 1] for name in ("X", "DOut", "DDX", "D_DX", "D_DDOut")} | {"Y": [1], "DDY": [1], "D_DY": [1]}
print(run("elementwise_mul_triple_grad", ["D_Y", "D_X", "D_DOut", "D_DDX", "D_DDY"], **inputs))  # [1.0], not [2.0]
