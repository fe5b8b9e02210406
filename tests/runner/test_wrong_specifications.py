"""A specification that is wrong in form is refused with the kernel's name and the line, before anything runs."""

import pytest

from phi_run.backends.discovery import load_backend
from phi_run.backends.errors import UsageError
from phi_run.conformance.execute.loading import describe, specs_for

BODY = "return 0.5 * z * (1 + erf(z / sqrt(2)))"
KERNEL, GRADIENT = "@kernel(", "@gradient("
SHAPES = '"... n, n -> ... n"'
#: The example's shape string as a rule and a form.
FAMILY = 'Family(lambda x: {"bias": x.shape[-1:], "out": x.shape}, Form({"x": "m n"}))'


def in_family(old, new):
    assert old in FAMILY
    return SHAPES, FAMILY.replace(old, new)


#: What is replaced in the example and by what, the kernel and the line that are blamed, and what the message says.
SLIPS = {
    "input in the body": ("    z = x + bias", "    z = x + bais", "bias_gelu", "bais", "name 'bais' is not defined"),
    "input in a trait": ("REAL, cases", "REAL, bais='float32', cases", "bias_gelu", KERNEL, "did you mean 'bias'?"),
    "input in a domain": ("REAL, cases", "REAL, bias=Index('xx'), cases", "bias_gelu", KERNEL, "did you mean 'x'?"),
    "input of the gradient": ("grad(x, bias,", "grad(x, bais,", "bias_gelu_grad", GRADIENT, "did you mean 'bias'?"),
    "input in a form": (*in_family('"x"', '"xx"'), "bias_gelu", KERNEL, "in a form 'xx'; did you mean 'x'?"),
    "input in the rule": (*in_family("bias", "bais"), "bias_gelu", KERNEL, "did you mean 'bias'?"),
    "argument of the rule": (*in_family("lambda x", "lambda xx"), "bias_gelu", KERNEL, "argument: 'xx'"),
    "commas in a form": (*in_family("m n", "m, n"), "bias_gelu", KERNEL, "extents between spaces"),
    "list for a shape": (*in_family("x.shape}", "list(x.shape)}"), "bias_gelu", KERNEL, "a shape is a tuple"),
    "input in the shape string": ("n, n ->", "n ->", "bias_gelu", KERNEL, "the kernel has x, bias"),
    "no dtype": ("REAL, cases", "[], cases", "bias_gelu", KERNEL, "at least one dtype"),
    "shape": (BODY, "return z.sum(0)", "bias_gelu", KERNEL, "the shape [4], but the shape rule says [3, 4]"),
    "too many outputs": (BODY, "return z, z", "bias_gelu", KERNEL, "out alone, not 2 values"),
    "too few outputs": ("dx, dx.sum_to(bias.shape)", "dx", "bias_gelu_grad", GRADIENT, "must return (dx, dbias)"),
    "too many gradients": ("dx dbias", "dx dbias dz", "bias_gelu_grad", GRADIENT, "no real input left for dz"),
    "gradient": ("+ z * exp", "- z * exp", "bias_gelu_grad", GRADIENT, "fails its gradient check"),
    "numpy": ("z * exp(", "z * np.exp(", "bias_gelu_grad", "np.exp(", "from phi_run.conformance.language"),
    "if": (BODY, "return z if z > 0 else 0", "bias_gelu", "z > 0", "choose with where"),
    "root": (BODY, "return z**0.5", "bias_gelu", "z**0.5", "use power, sqrt"),
}


@pytest.fixture
def slipped(root, write):
    """Writes the example with a slip. Gives its path, and what the message must start with and hold."""

    def make(slip):
        old, new, kernel, blamed, words = SLIPS[slip]
        write("bias_gelu.yaml", (root / "examples/bias_gelu.yaml").read_text())
        text = (root / "examples/bias_gelu.py").read_text()
        assert old in text
        text = text.replace(old, new, 1).replace("import REAL, ", "import REAL, Family, Form, Index, ")
        path, line = write("bias_gelu.py", text), text[: text.index(blamed)].count("\n") + 1
        return path, f"{path}:{line}: the ", f" of {kernel} ", words

    return make


@pytest.mark.parametrize("slip", SLIPS)
def test_a_slip_is_located(slipped, slip):
    path, start, kernel, words = slipped(slip)
    with pytest.raises(UsageError) as refusal:
        backend = load_backend(str(path))
        describe(backend, specs_for(backend))
    message = str(refusal.value)
    assert message.startswith(start) and kernel in message and words in message


@pytest.mark.parametrize("command", ["check", "kernel bias_gelu", "list", "fuzz"])
@pytest.mark.parametrize("slip", ["input in a trait", "numpy"])
def test_each_command_exits_with_2(phi, slipped, command, slip):
    """One slip shows when the file is loaded, and the other when the references first run."""
    path, start, kernel, words = slipped(slip)
    ran = phi(*command.split(), "--backend", path)
    assert ran.code == 2 and ran.err.startswith(f"error: {start}") and kernel in ran.err and words in ran.err
