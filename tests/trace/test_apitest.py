import math

import pytest

from phi_run.runner.trace.apitest import Call, Dtype, Placeholder, Unusable, UnusableLine, parsed

LINES = """\ufeff# Saved on Windows
paddle.add(Tensor([2, 3],"float32"), Tensor([3],"float32"), )
paddle.Tensor.__add__(Tensor([2, 3],"float32"), Tensor([3],"float32"), )

paddle.concat(tuple(Tensor([4, 8],"float64"),Tensor([1, 8],"float64"),), axis=0, )
paddle.nn.functional.conv2d(Tensor([1, 3, 9, 9],"float32"), Tensor([4, 3, 3, 3],"float32"), None, stride=list[2,1,], )
paddle.nn.functional.embedding(Tensor([5],"int64"), weight=Tensor([1, 4],"float32"), )
paddle.Tensor.astype(Tensor([32],"int64"), Dtype(float16), )
paddle.save(Tensor([2],"float32"), "saved", )
paddle.abs(open("opened", "w"), )
paddle.os.system("touch run", )
paddle.add(Tensor([2, 3],"float32"
paddle.matmul(Tensor([2, 3],"float32"), Tensor([2, 3],"float32"), )
paddle.abs(Tensor([4294967297],"float32"), )
paddle.ones(list[100000,100000,], )
paddle.lgamma(Tensor([2],"bool"), )
paddle.is_tensor(Tensor([2],"float32"), )
paddle.geometric.segment_sum(Tensor([1, 2],"float32"), Tensor([1],"int32"), )
"""


def test_every_kind_of_argument():
    line = (
        'paddle.f(Tensor([],"bool"), list[], tuple(1,), slice(None,-1,None), Ellipsis, -math.inf, "list[", '
        "a=VarType(.FP32), b=type(numpy.int32), c=complex(1.0,-2e-05), d=list[list[1,],True,], "
        'e=Tensor(paddle.Size([2, 0]),"int8"), )'
    )
    keywords = {"a": Dtype("float32"), "b": Dtype("int32"), "c": 1 - 2e-5j, "d": [[1], True]}
    arguments = [Placeholder((), "bool"), [], (1,), slice(None, -1), ..., -math.inf, "list["]
    assert parsed(line) == Call("paddle.f", arguments, keywords | {"e": Placeholder((2, 0), "int8")})


@pytest.mark.parametrize(
    "line",
    [
        "f()()",
        "f(x)",
        "f(2**9**9)",
        "f(**{})",
        "f(*[1])",
        'f(-"a")',
        'f(Tensor([-1],"bool"))',
        "f(" * 9999,
        "f(\0)",
        "1",
    ],
    ids=range(10),
)
def test_nothing_else_is_read(line):
    with pytest.raises(UnusableLine):
        parsed(line)


@pytest.mark.sweep
def test_lines_become_cases_and_the_rest_are_counted(phi, write, cases, tmp_path):
    write("lines.txt", LINES.replace("\n", "\r\n").encode())
    ran = phi("trace", "--from-apitest", "lines.txt", "--out", "step.yaml", "--backward")
    assert ran.code == 0 and "7 of 16 lines used" in ran.out
    for reason, lines in {
        Unusable.FUNCTION: "9, 11",
        Unusable.ARGUMENT: "10",
        Unusable.SYNTAX: "12",
        Unusable.REFUSED: "13",
        Unusable.LARGE: "14, 15",
        Unusable.NO_KERNEL: "16",
        Unusable.IDLE: "17",
    }.items():
        assert f"{reason} (line {lines})" in ran.out
    assert {path.name for path in tmp_path.iterdir()} == {"lines.txt", "step.yaml"}
    found = cases()
    forward = {"add", "concat", "conv2d", "embedding", "segment_pool"}
    assert set(found) == {*forward, *(f"{name}_grad" for name in forward), "cast"}
    assert found["add"][0]["count"] == 2 and found["embedding"][0]["count"] == 1
    assert found["conv2d_grad"][0]["attrs"]["strides"] == [2, 1]
    assert phi("check", "step.yaml", "--backend", "cpu:numpy", "--strict").code == 0


def test_a_line_that_crashes_paddle_costs_only_itself(phi, write, cases):
    lines = """
    paddle.geometric.segment_sum(Tensor([0, 2],"float32"), Tensor([0],"int32"), )
    paddle.exp(Tensor([2],"float32"), )
    """
    ran = phi("trace", "--from-apitest", write("lines.txt", lines), "--out", "step.yaml")
    assert f"{Unusable.CRASHED} (line 2)" in ran.out and list(cases()) == ["exp"]
