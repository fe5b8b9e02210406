"""The bounds of long recurrences stay narrow: at the lengths of real sequences, a small slip still fails."""

import numpy as np
import pytest

from phi_run.backends import Backend
from phi_run.backends.numpy import alignment, recurrent
from phi_run.conformance.files.case import Case, Generated
from phi_run.conformance.judge.records import Verdict
from phi_run.conformance.judge.trial import Settings, Trial
from phi_run.conformance.kernels import SPECS

from .judging import plain

STEPS = 100


def verdict(name, function, dtype, inputs, attrs):
    """The values count as a user's own, on which a bound that admits zeros is no pass."""
    backend = Backend("under-test")
    backend.kernel(name, [dtype])(plain(name, function))
    return Trial(backend, SPECS[name], Case(name, "long", inputs, attrs), dtype, Settings(0)).run().verdict


def with_gates_swapped(right):
    def wrong(x, pre_state, weight_list, *others):
        n = weight_list[1].shape[1]
        return right(x, pre_state, [np.concatenate([w[n : 2 * n], w[:n], w[2 * n :]]) for w in weight_list], *others)

    return wrong


def with_a_step_dropped(right):
    """One late step gets the input of the step before."""
    return lambda x, *others: right(x[[*range(STEPS - 10), STEPS - 11, *range(STEPS - 9, STEPS)]], *others)


@pytest.mark.parametrize("dtype", ["float32", pytest.param("bfloat16", marks=pytest.mark.sweep)])
@pytest.mark.parametrize("name", ["rnn", "rnn_grad"])
@pytest.mark.parametrize("mode", ["LSTM", *(pytest.param(m, marks=pytest.mark.sweep) for m in ("GRU", "RNN_TANH"))])
def test_a_slip_late_in_a_sequence_fails(mode, name, dtype):
    right, attrs = getattr(recurrent, name), {"mode": mode, "input_size": 8, "hidden_size": 64, "num_layers": 2}
    slips = [with_a_step_dropped(right), *[with_gates_swapped(right)] * (mode != "RNN_TANH")]
    found = [verdict(name, each, dtype, {"x": Generated((STEPS, 2, 8))}, attrs) for each in (right, *slips)]
    assert found == [Verdict.PASS, *[Verdict.FAIL] * len(slips)]


def test_ctc_that_drops_a_step_fails():
    inputs = {"logits": Generated((STEPS, 2, 30)), "label": Generated((2, 20))}
    inputs |= {"logits_length": Generated((2,), fill=STEPS), "labels_length": Generated((2,), fill=20)}
    kernels = alignment.warpctc, with_a_step_dropped(alignment.warpctc)
    assert [verdict("warpctc", each, "float32", inputs, {}) for each in kernels] == [Verdict.PASS, Verdict.FAIL]
