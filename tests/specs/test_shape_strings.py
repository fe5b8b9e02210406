import numpy as np
import pytest

from phi_run.backends.errors import InvalidArgument, Misspecified
from phi_run.conformance.execute.gradient import prove
from phi_run.conformance.language import REAL, gradient, kernel, matrix_product, tries


@kernel("... m k, k n -> ... m n", REAL, polynomial=True)
def linear(x, w):
    return matrix_product(x, w)


@gradient(linear, "dx")
def linear_grad(w, dout):
    return matrix_product(dout, w.transpose((1, 0)))


@kernel("m groups*n -> m groups", REAL, groups=tries(3))
def grouped(x, groups: int = 2):
    return x.reshape((x.shape[0], groups, x.shape[1] // groups)).sum(2)


def test_a_string_gives_the_rule():
    assert linear.validate({"x": np.ones((5, 2, 3)), "w": np.ones((3, 4))}) == {"out": (5, 2, 4)}
    assert grouped.validate({"x": np.ones((2, 12)), "groups": 3}) == {"out": (2, 3)}
    with pytest.raises(InvalidArgument, match=r"w has shape \[4, 4\]"):
        linear.validate({"x": np.ones((2, 3)), "w": np.ones((4, 4))})
    with pytest.raises(InvalidArgument, match=r"x must be \[..., m, k\]"):
        linear.validate({"x": np.ones(3), "w": np.ones((3, 4))})
    with pytest.raises(InvalidArgument, match=r"x has shape \[2, 7\]"):
        grouped.validate({"x": np.ones((2, 7)), "groups": 3})


def test_it_gives_the_forms_too():
    assert [form.shapes["x"] for form in linear.signature.forms[:3]] == ["a m k", "m k", "a b m k"]
    assert linear_grad.validate({"w": np.ones((3, 4)), "dout": np.ones((5, 2, 4))}) == {"dx": (5, 2, 3)}
    for spec in (linear, linear_grad, grouped):
        prove(spec)


@pytest.mark.parametrize(
    ("text", "words"),
    [("m n", "one arrow"), ("m, n -> m", "has 2 inputs"), ("m -> k", "k is in no input"), ("m+1 -> m", "no shape")],
)
def test_a_slip_is_named(text, words):
    with pytest.raises(Misspecified, match=words):
        prove(kernel(text, REAL)(lambda x: x))


SHUFFLE = """
    import numpy as np
    from phi_run.backends import Backend
    from phi_run.conformance.language import Claim, kernel

    class Rearranged(Claim):
        def __init__(self, values):
            self.values = values

        def example(self, rng):
            return self.values

        def check(self, got, outputs):
            return None if (np.sort(got) == np.sort(self.values)).all() else self.fault("lost an element")

    @kernel("n -> n", ["int32"])
    def shuffle(x):
        return Rearranged(x.array)

    backend = Backend("mine", specs=[shuffle])
    backend.kernel("shuffle", ["int32"])(lambda ctx, x: {})
"""


@pytest.mark.sweep
def test_a_claim_of_ones_own_needs_no_change_to_the_judge(phi, write):
    assert phi("check", "--jobs", 1, "--backend", write("right.py", SHUFFLE.format("x[::-1].copy()"))).code == 0
    ran = phi(
        "check", "--jobs", 1, "--case", "shape*", "--backend", write("wrong.py", SHUFFLE.format("np.maximum(x, 0)"))
    )
    assert ran.code == 1 and "out lost an element" in ran.out
