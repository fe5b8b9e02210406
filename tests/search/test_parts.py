"""The search's pieces, each alone."""

import ast
from random import Random

import pytest

from phi_run.backends.scouting.sights import EQUAL, GREATER, LESS, Compared
from phi_run.conformance.gate.coverage import countable
from phi_run.conformance.inputs.design.chance import random_call
from phi_run.conformance.inputs.design.factors import factors_of
from phi_run.conformance.inputs.design.found import case_named, found_case
from phi_run.conformance.kernels import SPECS
from phi_run.runner.search.solving import FAR, Scan

SITE = ("mine.cc", 1), 0


@pytest.mark.parametrize(
    "operands",
    [
        lambda n: (n, 76_543),
        lambda n: (100_000, 4 * n + 8),
        lambda n: (n % 99_991, 0),
        lambda n: (n % 1_728, 700),
        lambda n: (12 * n % 3_187, 923),
        lambda n: (n & 4_095, 0),
        lambda n: ((n + 255) // 256, 300),
        lambda n: (n * n, 49_000_000),
    ],
)
def test_a_scan_makes_the_operands_equal_in_a_few_calls(operands):
    def at(n):
        a, b = operands(n)
        return {SITE: Compared(LESS if a < b else EQUAL if a == b else GREATER, float(a), float(b))}

    scan = Scan(at, 1, 1, [SITE], {})
    scan.run(FAR, True, ())
    assert len(scan.points) < 30 and any(each and each[SITE].outcomes == EQUAL for each in scan.points.values())


@pytest.mark.parametrize("kernel", ["mv", "add_grad", "scale", "addmm_coo_dense", "layer_norm", "adam", "concat"])
def test_a_found_calls_name_gives_its_case(kernel):
    signature, chance = SPECS[kernel].signature, Random(0)
    factors = factors_of(signature)
    for case in (found_case(signature, factors, random_call(signature, factors, chance)) for _ in range(40)):
        again = case_named(signature, factors, case.name)
        assert again and (again.inputs, again.attrs, again.outputs) == (case.inputs, case.attrs, case.outputs)


@pytest.mark.parametrize("name", ["found-9-1x1", "found-0-3", "found-0-3x4,values=no", "found-0-3x4,alpha:2", "found-"])
def test_any_other_name_gives_none(name):
    assert case_named(SPECS["mv"].signature, factors_of(SPECS["mv"].signature), name) is None


def test_punctuation_and_errors_that_never_happened_do_not_count():
    source = """void f(int n) {
  PADDLE_ENFORCE_GT(n, 0,
                    errors::InvalidArgument("n"));
  if (n > 9) {
    auto words = describe(n);
    PADDLE_THROW(words);
  } else {
    fast(n);
  }
  slow(n);  // LCOV_EXCL_LINE
}"""
    assert countable(source, range(1, 12), {1, 2, 4}) == {1, 2, 4, 8}


def test_hooks_change_no_result_and_evaluate_nothing_twice():
    from phi_run.backends.scouting.python import instrumented

    source = b'''
def f(n, calls):
    """Kept."""
    def g():
        calls.append(n)
        return n
    match n:
        case 3:
            return [k for k in range(n) if 0 < k < 2]
    while not n % 7:
        n += 1
    return 1 < g() < 9, n in (1, 2), g() in (4, 5), min(n, 4), n and "a" or None, "a" < "b" < str(n), 10**400 > n
'''
    plain, hooked = {}, {}
    exec(compile(ast.parse(source), "f.py", "exec"), plain)
    exec(compile(instrumented(source, "f.py")[0], "f.py", "exec"), hooked)
    for n in range(12):
        before, after = [], []
        assert (plain["f"](n, before), before) == (hooked["f"](n, after), after)
    assert hooked["f"].__doc__ == "Kept."
