"""A sample of `make score`."""

from .conjunctions import conjunctions
from .scoring import caught, missed


def test_the_default_check_meets_the_conjunctions_of_real_calls():
    drawn = {name: list(conjunctions(name, 200)) for name in ("gelu", "matmul", "softmax", "embedding_grad", "pool2d")}
    assert all(len(each) == 200 for each in drawn.values())
    assert sum(len(missed(name, each)) for name, each in drawn.items()) <= 10


def test_a_conjunction_that_no_call_has_is_missed_and_its_fault_passes():
    impossible = ("float32", frozenset({"x has rank 1", "x.shape[1] is odd"}))
    possible = ("float32", frozenset({"x has rank 2", "x.shape[1] is past 512", "x has -inf"}))
    assert missed("mv", [impossible, possible]) == [impossible]
    assert caught("mv", *possible) and not caught("mv", *impossible)
