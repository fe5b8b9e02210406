import numpy as np
import pytest

from phi_run.backends import Coo, Csr
from phi_run.backends.dtypes import DTYPES
from phi_run.conformance.claims.parts import Tolerance
from phi_run.conformance.files.case import Case, Draw, Expectation, Generated, Written
from phi_run.conformance.inputs.arguments import Binder
from phi_run.conformance.judge.judge import Judge
from phi_run.conformance.kernels import SPECS
from phi_run.conformance.numerics.allowances import Allowance
from phi_run.conformance.numerics.arithmetic import Origin
from phi_run.reports.findings import message


def judge_of(kernel, dtype="float32", attrs=None, outputs=None, expect=None, tolerance=None, allow=(), **inputs):
    sources = {
        k: v if isinstance(v, Generated) else Written(v if hasattr(v, "shape") else np.array(v))
        for k, v in inputs.items()
    }
    expectation = Expectation({name: Written(np.array(value)) for name, value in (expect or {}).items()})
    arguments = Binder(SPECS[kernel], Case(kernel, "t", sources, attrs or {}, outputs, expectation), dtype, 0).first()
    written = {name: source.tensor for name, source in expectation.outputs.items()}
    return Judge(SPECS[kernel], arguments, frozenset(allow), written, tolerance)


def f32(*values):
    return np.array(values, np.float32)


def bound_of(judge, name):
    return next(judge.parts(name)[0].windows())[1]


def test_the_bound_is_the_contracts_formula():
    written = bound_of(judge_of("mv", x=np.ones((1, 100)), vec=np.ones(100)), "out")
    assert written.bound == pytest.approx(2**-18 + 100 * 2**-24 * 100)
    drawn = bound_of(judge_of("mv", x=Generated((1, 100))), "out")
    half_ulp = np.spacing(np.float32(abs(drawn.value.item()))) / 2
    assert drawn.bound == pytest.approx(half_ulp + 40 * 2**-24 * drawn.magnitude)


@pytest.mark.parametrize(
    "dtype", ["bfloat16", "float32", *(pytest.param(each, marks=pytest.mark.sweep) for each in ("float16", "float64"))]
)
def test_exact_values_show_one_dropped_term_in_a_million(dtype):
    exact = Generated((2, 1_000_000), Draw.EXACT)
    judge = judge_of("mv", dtype, x=exact, vec=Generated((1_000_000,), Draw.EXACT))
    assert judge.arguments.origin is Origin.EXACT
    products = judge.arguments.values["x"].astype(float) * judge.arguments.values["vec"].astype(float)
    assert judge.assess({"out": products.sum(axis=1).astype(DTYPES[dtype])}) is None
    assert judge.assess({"out": products[:, 1:].sum(axis=1).astype(DTYPES[dtype])}).mismatch.off == 2


def test_a_failure_names_output_index_values_bound_and_count():
    finding = judge_of("add", x=[[1, 2], [3, 4]], y=[1, 1]).assess({"out": f32([2, 3], [9, 6])})
    assert message(finding).startswith("out[1, 0]: got 9, expected 4, bound 4.77e-07; 2 of 4 elements are off")


@pytest.mark.parametrize(
    ("x", "y", "got", "right"),
    [
        (1, 2, np.nan, False),
        (1, 2, np.inf, False),
        (np.nan, 2, np.nan, True),
        (np.nan, 2, 2, False),
        (np.inf, 2, np.inf, True),
        (np.inf, 2, -np.inf, False),
        (np.inf, 2, np.nan, False),
        (np.inf, -np.inf, np.nan, True),
        (60000, 60000, np.inf, True),
        (60000, 60000, 65504, False),
        (65504, 0, np.inf, False),
        (1, -1, -0.0, True),
    ],
)
def test_nan_and_infinity(x, y, got, right):
    assert (judge_of("add", "float16", x=[x], y=[y]).assess({"out": np.array([got], np.float16)}) is None) == right


def test_copies_and_integers_are_exact():
    judge = judge_of("add_grad", outputs=("dx",), x=[0], y=[0], dout=[1.0])
    assert judge.assess({"dx": np.nextafter(f32(1), f32(2))})
    judge = judge_of("add", "int64", x=[2**62], y=[2**62 + 1])
    assert judge.assess({"out": np.array([-(2**63) + 1])}) is None
    assert judge.assess({"out": np.array([-(2**63)])})


def test_real_and_imaginary_parts_are_judged_apart():
    finding = judge_of("add", "complex64", x=[1e6 + 1e-3j], y=[1]).assess({"out": np.array([1e6 + 1], np.complex64)})
    assert "out[0].imag" in message(finding)


@pytest.mark.parametrize(
    ("got", "words"),
    [
        (np.array([3.0]), "dtype float64"),
        (f32([3]), "shape [1, 1]"),
        (Coo(np.zeros((1, 1), int), f32(3), (1,)), "is a coo tensor"),
    ],
)
def test_structure_comes_before_values(got, words):
    assert words in message(judge_of("add", x=[1], y=[2]).assess({"out": got}))


def test_reshape_may_reorder_only_unsorted_entries():
    def fault(given, got, values):
        judge = judge_of("reshape_coo", attrs={"shape": [4]}, x=Coo(np.array([given]), f32(1, 2, 3), (4,)))
        finding = judge.assess({"out": Coo(np.array([got]), f32(*values), (4,))})
        return finding and message(finding)

    assert fault([3, 0, 3], [0, 3, 3], [2, 3, 1]) is None
    assert "got" in fault([3, 0, 3], [0, 3, 3], [1, 2, 3])
    assert "sorted input must give sorted output" in fault([0, 1, 3], [1, 0, 3], [2, 1, 3])
    assert "an entry at [2] that should not be there" in fault([0, 1, 3], [0, 2, 3], [1, 2, 3])


def test_a_sparse_output_keeps_its_index_dtype_and_is_well_formed():
    x = Csr(np.array([0, 1, 1], np.int32), np.array([1], np.int32), f32(5), (2, 2))
    judge = judge_of("empty_like_csr", x=x)
    assert judge.assess({"out": Csr(x.crows, x.cols, f32(np.nan), (2, 2))}) is None
    assert "int64" in message(judge.assess({"out": Csr(x.crows.astype(int), x.cols, f32(0), (2, 2))}))
    assert "crows[2]" in message(judge.assess({"out": Csr(np.array([0, 1, 0], np.int32), x.cols, f32(0), (2, 2))}))


def test_written_values_allow_for_the_rounding_of_written_inputs():
    x, y = np.float16(1000.2), np.float16(-1000.1)
    assert (
        judge_of("add", "float16", x=[1000.2], y=[-1000.1], expect={"out": [0.1]}).assess({"out": np.array([x + y])})
        is None
    )
    finding = judge_of("add", x=[1], y=[2], expect={"out": [3.001]}).assess({"out": f32(3)})
    assert "look at the expected value" in message(finding)
    assert (
        judge_of("add", x=[1], y=[2], expect={"out": [3.001]}, tolerance=Tolerance(1e-3)).assess({"out": f32(3)})
        is None
    )


def test_allowances_widen_only_what_they_can_affect():
    both = list(Allowance)
    off = {"out": f32(3.001)}
    assert judge_of("mv", x=[[1.5]], vec=[2]).assess(off)
    assert judge_of("mv", x=[[1.5]], vec=[2], allow=both).assess(off) is None
    assert judge_of("add", x=[1], y=[2], allow=both).assess(off)
    assert judge_of("mv", "float64", x=[[1.5]], vec=[2], allow=both).assess({"out": np.array([3.001])})
    assert judge_of("add", x=[1e-40], y=[1e-40]).assess({"out": f32(0)})
    assert judge_of("add", x=[1e-40], y=[1e-40], allow=both).assess({"out": f32(0)}) is None
    judge = judge_of("reshape_coo", attrs={"shape": [1]}, x=[1e-40], allow=both)
    assert judge.assess({"out": Coo(np.array([[0]]), f32(0), (1,))})


def test_values_depend_on_seed_kernel_name_and_dtype_alone():
    def drawn(name="a", seed=0, dtype="float32", shared=()):
        return Binder(SPECS["mv"], Case("mv", name), dtype, seed, shared).first().values["x"].astype(float)

    assert np.array_equal(drawn(), drawn())
    assert not np.array_equal(drawn(), drawn(name="b"))
    assert not np.array_equal(drawn(), drawn(seed=1))
    shared = ("float16", "float64", "bfloat16")
    assert all(
        np.array_equal(drawn(dtype="float64", shared=shared), drawn(dtype=each, shared=shared)) for each in shared
    )


@pytest.mark.parametrize("dtype", ["float32", "bfloat16"])
@pytest.mark.parametrize("rows", [5000, 262_144])
def test_a_long_sum_of_a_users_own_is_told_from_zeros_and_from_its_negation(dtype, rows):
    dout = np.random.default_rng(rows).standard_normal((rows, 8), np.float32).astype(DTYPES[dtype])
    judge = judge_of("add_grad", dtype, outputs=("dy",), x=Generated(dout.shape), y=Generated((8,)), dout=dout)
    wide = dout.astype(np.float32)
    for right in (wide.sum(0), np.ascontiguousarray(wide.T).sum(1)):
        assert judge.assess({"dy": right.astype(dout.dtype)}) is None and judge.undecided is None
        for wrong in (0 * right, -right, 1.05 * right):
            assert judge.assess({"dy": wrong.astype(dout.dtype)}).cause == "values"


@pytest.mark.parametrize("pattern", ["constant", "halves", "alternating"])
def test_a_long_sum_whose_errors_do_not_cancel_still_passes(pattern):
    at = np.arange(1 << 18)
    terms = {"constant": at * 0 + 0.1, "halves": np.where(at < 140_000, 0.1, -0.1), "alternating": 0.1 - at % 2 * 0.23}
    dout = terms[pattern].astype(np.float32)
    judge = judge_of("add_grad", outputs=("dy",), x=Generated(dout.shape), y=Generated(()), dout=dout)
    for total in (np.cumsum(dout)[-1], dout.reshape(-1, 16).sum(0).sum(), dout.sum()):
        assert judge.assess({"dy": np.array(total)}) is None


def test_a_serial_sum_of_a_few_rows_that_are_gathered_again_and_again_passes():
    rng = np.random.default_rng(0)
    x, sources = rng.standard_normal((2, 16), np.float32), rng.integers(0, 2, 1 << 18)
    x[1] = -0.99 * x[0]
    judge = judge_of("send_u_recv", outputs=("out",), x=x, src_index=sources, dst_index=0 * sources)
    serial = np.stack([np.cumsum(x[sources], 0)[-1], 0 * x[0]])
    assert judge.assess({"out": serial}) is None
    assert judge.assess({"out": serial[::-1]}).cause == "values"


def test_a_bound_that_admits_zeros_decides_nothing():
    judge = judge_of("mv", x=[[1e8, 1, -1e8]], vec=[1, 1, 1])
    assert judge.assess({"out": f32(1)}) is None and "zeros would be too" in message(judge.undecided)
    tail = judge_of("gelu", x=[-10])
    assert tail.assess({"out": f32(0)}) is None and tail.undecided is None


def test_a_moved_zero_keeps_its_sign_and_a_summed_one_need_not():
    x = Coo(np.array([[0]]), f32(-0.0), (2,))
    moved = judge_of("reshape_coo", attrs={"shape": [2]}, x=x)
    assert moved.assess({"out": x}) is None and "sign" in message(moved.assess({"out": Coo(x.indices, f32(0), (2,))}))
    assert judge_of("add", x=[-0.0], y=[-0.0]).assess({"out": f32(0)}) is None
