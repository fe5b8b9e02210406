"""Nothing of one `call` carries over to the next."""

import numpy as np
import pytest

from phi_run.backends import Coo, Csr, InvalidArgument
from phi_run.runner import call

X = np.arange(4.0).reshape(2, 2)


def test_values_attributes_and_outputs_are_those_of_each_call():
    for scale in (1, 2):
        for axis, expected in ((0, [1, 5]), (1, [2, 4])):
            for outputs in (["dy"], None):
                dx, dy = call("add_grad", outputs=outputs, x=X, y=X[0], dout=scale * X, axis=axis)
                assert (dy / scale).tolist() == expected and (dx is None) == bool(outputs)


def test_a_converted_input_is_converted_each_time():
    for _ in range(2):
        assert call("mv", x=X, vec=np.ones(2)).tolist() == [1, 5]
        assert call("mv", x=X.T, vec=np.ones(2)).tolist() == [2, 4]
        assert call("add", x=[1, 2], y=3).tolist() == [4, 5]


@pytest.mark.parametrize("nnz", [2, 2000])
def test_indices_that_were_changed_in_place_are_checked_again(nnz):
    coo = Coo(np.zeros((2, nnz), np.int64), np.ones(nnz), (2, 2))
    csr = Csr(np.array([0, 1, nnz]), np.zeros(nnz, np.int64), np.ones(nnz), (2, 2))
    for kernel, x, indices in (("reshape_coo", coo, coo.indices), ("reshape_csr", csr, csr.cols)):
        assert [call(kernel, x=x, shape=[1, 4]).shape for _ in range(2)] == [(1, 4)] * 2
        indices[..., -1] = 2
        with pytest.raises(InvalidArgument):
            call(kernel, x=x, shape=[1, 4])
