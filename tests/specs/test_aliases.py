import numpy as np
import pytest

from phi_run.backends.errors import InvalidArgument, Misspecified
from phi_run.conformance.execute.gradient import prove
from phi_run.conformance.kernels import SPECS
from phi_run.conformance.language import alias
from phi_run.conformance.spec.evaluation import evaluate

X = np.float64([[3, 1, 2], [4, 6, 5]])


def outputs(spec, **arguments):
    return evaluate(spec, spec.prototype.defaults | arguments, X.dtype, np.random.default_rng(0))


def test_arguments_are_renamed_and_fixed_in_a_kernel_and_its_gradient():
    least = alias(
        SPECS["topk"], "least(a:x, n:k_scalar=2) -> values:out, at:indices", fixed={"largest": False, "axis": 0}
    )
    grad = alias(SPECS["topk_grad"], "least_grad(a:x, at:indices, up:out_grad, n:k) -> da:x_grad", forward=least)
    assert outputs(least, a=X.T)["at"].tolist() == [[1, 0], [2, 2]]
    assert outputs(grad, a=X, at=np.array([[1, 0, 1]]), up=X[:1], n=1)["da"].tolist() == [[0, 1, 0], [3, 0, 2]]
    assert least.signature.forms and not any("axis" in form.attrs for form in least.signature.forms)
    prove(least)
    prove(grad)


def test_the_family_reads_a_new_attribute():
    placed = alias(SPECS["subtract"], "placed(..., axis=-1)")
    assert outputs(placed, x=X, y=X[:, 0], axis=0)["out"].tolist() == [[0, -2, -1], [0, 2, 1]]
    assert any(form.attrs.get("axis") == 1 for form in placed.signature.forms)
    with pytest.raises(InvalidArgument):
        outputs(placed, x=X, y=X[:, 0])


def test_a_domain_and_a_dtype_rule_see_the_bases_names():
    place = alias(SPECS["argmax"], "place(a:x, dim:axis)", fixed={"dtype": "int32"})
    prove(place)
    assert outputs(place, a=X, dim=1)["out"].tolist() == [0, 1]
    assert place.dtype_of(place.prototype.outputs[0], X.dtype, {"dim": 1}) == np.int32


def test_outputs_are_added_and_dropped():
    shaped = alias(SPECS["flatten"], "shaped(x) -> out, xshape", extra={"xshape": lambda x: (0, *x.shape)})
    assert shaped.validate({"x": X}) == {"out": (6,), "xshape": (0, 2, 3)}
    normed = alias(SPECS["layer_norm"], "normed(x, epsilon) -> mean", dtypes=["float64"])
    assert outputs(normed, x=X)["mean"].tolist() == [2, 5] and normed.prototype.dtypes == ("float64",)
    prove(shaped)
    prove(normed)


@pytest.mark.parametrize(
    ("signature", "words"),
    [
        ("f(x, shap)", "shape"),
        ("f(x)", "cannot do without shape"),
        ("f(...) -> out, y", "'y'"),
        ("f(x", "does not read"),
    ],
)
def test_a_slip_is_named(signature, words):
    with pytest.raises(Misspecified, match=words):
        alias(SPECS["reshape"], signature)
