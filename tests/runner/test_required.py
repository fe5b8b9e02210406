"""A run that checked less than it was asked to does not pass."""

import pytest

ONE_OF_EACH = """
kernel: mv
cases:
  - {name: invalid, inputs: {x: {shape: [2, 3]}, vec: {shape: [4]}}, expect: {error: invalid_argument}}
  - {name: no-rows, inputs: {x: {shape: [0, 3]}}}
  - {name: no-columns, inputs: {x: {shape: [3, 0]}}}
  - {name: one, inputs: {x: {shape: [1, 1]}}}
  - {name: some, inputs: {x: {shape: [3, 4]}}}
  - {name: more, inputs: {x: {shape: [5, 4]}}}
"""
DECLINING = """
from phi_run.backends import *

backend = Backend("mine", validates=True)

@backend.kernel("mv", ["float32", "float64"])
def mv(ctx, x, vec):
    if x.shape[1:] != vec.shape:
        raise InvalidArgument("they differ")
    if x.dtype == "float64" and ({}):
        raise Unsupported("not this")
    return (x * vec).sum(axis=1)
"""
QUICK = ("--backend", "mine.py", "--jobs", 0)
GRADIENT = "kernel: mv_grad\ncases: [{name: some, inputs: {x: {shape: [3, 4]}}}]"


@pytest.fixture
def declining(write):
    write("each.yaml", ONE_OF_EACH)
    return lambda condition: write("mine.py", DECLINING.format(condition))


@pytest.mark.parametrize(
    ("condition", "words"),
    [("True", "refused invalid arguments"), ("x.size", "computed empty cases"), ("x.size > 1", "computed cases of at")],
)
def test_a_kernel_that_declines_all_real_work_in_one_dtype_fails(phi, declining, condition, words):
    declining(condition)
    ran = phi("check", "each.yaml", *QUICK)
    assert ran.code == 1 and f"mv is registered on mine for float64, but it only {words}" in ran.out


def test_a_high_share_is_said(phi, declining):
    declining("len(x) == 3")
    ran = phi("check", "each.yaml", *QUICK)
    assert ran.code == 0 and "mv on mine declined 2 of 6 cases (33%) in float64" in ran.out


def test_the_probes_and_a_search_are_held_to_the_same(phi, declining):
    declining("x.size")
    for command in (("check", "--kernel", "mv"), ("fuzz", "mv", "--cases", 40)):
        ran = phi(*command, *QUICK, "--dtype", "float64")
        assert ran.code == 1 and "it only computed empty cases" in ran.out


def test_merged_shards_tell_and_a_written_list_excuses(phi, declining, write):
    declining("x.size"), write("grad.yaml", GRADIENT)
    words = ("check", "each.yaml", "grad.yaml", *QUICK, "--dtype", "float16,float32,float64")
    assert [phi(*words, "--shard", f"{at}/2", "--json", f"{at}.json").code for at in (1, 2)] == [0, 0]
    merged = phi("report", "1.json", "2.json", "--write-known-failures", "known.yaml")
    assert merged.code == 1 and "only computed empty cases" in merged.out
    assert "nothing of mv_grad ran on mine" in merged.out and "nothing of mv ran on mine in float16" in merged.out
    assert phi(*words, "--known-failures", "known.yaml").code == 0


@pytest.mark.parametrize(
    ("words", "known", "message"),
    [
        ("--suite s.yaml", "", "nothing of relu ran on mine: the backend has no such kernel"),
        ("--suite s.yaml", "{kernel: relu, skip: true}", ""),
        ("--suite s.yaml", "{kernel: relu, reason: no skip}", "nothing of relu ran"),
        ("--suite s.yaml --dtype float64", "{kernel: relu, skip: true}", "nothing of mv ran on mine in float64"),
        ("--suite s.yaml --kernel mv", "", ""),
        ("--kernel mv* --dtype float32", "", ""),
        ("--kernel mv --dtype float32,int8", "", ""),
        ("--dtype float32,float64", "", "nothing of mv ran on mine in float64: the backend has no float64 kernel"),
        ("--dtype float32,float64", "{dtype: float64, skip: true}", ""),
        ("--dtype float32,float64", "{dtype: float64, case: 'ones*', skip: true}", "in float64"),
    ],
)
def test_what_flags_name(phi, mv_backend, write, words, known, message):
    mv_backend(), write("s.yaml", "kernels: [mv, relu]"), write("known.yaml", f"[{known}]")
    few = ("--case", "tail-1x*", "--case", "shape-3*")
    ran = phi(
        "check", *QUICK, *few, *words.replace("float64", "float32,float64").split(), "--known-failures", "known.yaml"
    )
    assert ran.code == 2 * bool(message) and message in ran.err, ran.out


def test_a_written_skip_does_not_hide_the_kernel_once_it_is_there(phi, mv_backend, write, tmp_path):
    mv_backend(), write("s.yaml", "kernels: [mv, relu]")
    words = ("check", *QUICK, "--suite", "s.yaml", "--case", "tail-1x*", "--case", "shape-3*", "--dtype", "float32")
    assert phi(*words, "--write-known-failures", "known.yaml").code == 2
    assert phi(*words, "--known-failures", "known.yaml").code == 0
    write("mine.py", (tmp_path / "mine.py").read_text() + "backend.kernel('relu', 'float32')(lambda ctx, x: -x)")
    assert phi(*words, "--known-failures", "known.yaml").code == 1


def test_a_case_file_names_its_kernels_and_dtypes(phi, mv_backend, write):
    mv_backend(), write("each.yaml", f"{ONE_OF_EACH}---\n{GRADIENT}")
    ran = phi("check", "each.yaml", *QUICK)
    assert ran.code == 2 and "nothing of mv_grad ran on mine" in ran.err
    assert phi("check", "each.yaml", *QUICK, "--kernel", "mv").code == 0
    write("each.yaml", f"dtypes: [float32, bfloat16]{ONE_OF_EACH}")
    ran = phi("check", "each.yaml", *QUICK)
    assert ran.code == 2 and "nothing of mv ran on mine in bfloat16" in ran.err


@pytest.mark.parametrize("words", ["--dtype float32 --dtype float64", "--case some --case big"])
def test_a_filter_that_the_others_cancel_is_refused(phi, mv_backend, write, words):
    mv_backend(), write("each.yaml", f"dtypes: [float32]{ONE_OF_EACH}  - {{name: big, tags: [large]}}")
    ran = phi("check", "each.yaml", *QUICK, *words.split())
    assert ran.code == 2 and f"nothing of {' '.join(words.split()[2:])} would run" in ran.err


def test_empty_cases_do_not_stand_in_for_one_that_does_not_fit(phi, mv_backend, write):
    """The first call leaves little memory."""
    cases = "[{name: none, inputs: {x: {shape: [0, 3]}}}, {name: huge, inputs: {x: {shape: [16384, 8192]}}}]"
    little = "from phi_run.conformance.inputs import footprint\nfootprint.free_bytes = lambda: 1 << 20"
    mv_backend(little), write("each.yaml", f"kernel: mv\ncases: {cases}")
    ran = phi("check", "each.yaml", *QUICK)
    assert ran.code == 2 and "needs 640.1 MiB of memory" in ran.out and "Passed" not in ran.out


def test_shards_of_two_different_runs_do_not_merge(phi, mv_backend, mv_cases, write):
    mv_backend(), mv_cases(1), write("more.yaml", "kernel: mv\ncases: [{name: other}]")

    def merged(*files):
        assert phi("check", *files, *QUICK, "--shard", "2/2", "--json", "2.json").code == 0
        return phi("report", "1.json", "2.json")

    assert phi("check", "cases.yaml", "more.yaml", *QUICK, "--shard", "1/2", "--json", "1.json").code == 0
    assert "shard 2/2 is missing" in merged("more.yaml", "cases.yaml").err
    mv_backend("# edited")
    assert "they differ in the file mine.py" in merged("cases.yaml", "more.yaml").err


@pytest.mark.parametrize("command", ["fuzz --cases 3", "bench --shape x=4x4 --seconds 0.01", "kernel"])
def test_each_command_runs_a_named_dtype(phi, mv_backend, command):
    mv_backend()
    ran = phi(*command.split(), "mv", *QUICK, "--dtype", "float32", "--dtype", "float64")
    assert ran.code == 2 and "on mine in float64: the backend has no float64 kernel" in ran.err


def test_bench_times_a_suite_but_for_what_is_listed(phi, mv_backend, write):
    mv_backend(), write("s.yaml", "kernels: [mv, relu]")
    words = ("bench", *QUICK, "--suite", "s.yaml", "--sweep", "--case", "*-8x8*", "--case", "*-64", "--seconds", 0.01)
    ran = phi(*words)
    assert ran.code == 2 and "nothing of relu ran on mine" in ran.err
    assert phi(*words, "--known-failures", write("known.yaml", "- {case: '[*]', skip: true}")).code == 0


@pytest.mark.parametrize(
    ("condition", "words", "code", "message"),
    [("x.size", [], 1, "only computed empty"), ("False", ["--phi-run-dtype=float32,float16"], 5, "on mine in float16")],
)
def test_in_pytest(launch, executable, tmp_path, declining, condition, words, code, message):
    declining(condition)
    command = [
        executable.replace("bin/phi-run", "bin/pytest"),
        "--phi-run-backend=mine.py",
        "--phi-run-cases=each.yaml",
    ]
    ended, out, _ = launch([*command, *words], tmp_path)
    assert ended == code and message in out
