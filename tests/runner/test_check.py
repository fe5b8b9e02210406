import json
import subprocess

import pytest

WRONG_AT_2 = "if len(x) == 2: out += 1"


@pytest.mark.parametrize("backend", ["cpu", "cpu:full", "cpu:numpy"])
def test_recorded_cases_hold(phi, shared, backend):
    ran = phi("check", shared / "recorded", "--backend", backend, "--strict", rows=True)
    assert ran.code == 0 and len(ran.rows) == 301
    assert any(row["verdict"] == "unimplemented" for row in ran.rows) == (backend == "cpu")


def test_one_bug_is_one_entry_whose_command_reproduces_it(phi, mv_backend, tmp_path, executable):
    ran = phi("check", "--kernel", "mv", "--backend", mv_backend("if len(x) > 1024: out[-1] = 7"), "--seed", 3)
    assert ran.code == 1 and ran.out.count("reproduce:") == 1 and "\x1b" not in ran.out
    command = ran.out.partition("reproduce: ")[2].splitlines()[0].partition("phi-run check")[2]
    again = subprocess.run(f"{executable} check{command}", shell=True, cwd=tmp_path, capture_output=True, text=True)
    assert again.returncode == 1 and "1 result: 1 fail" in again.stdout
    assert next(line for line in ran.out.splitlines() if ": got 7" in line).partition("; fails when")[0] in again.stdout


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["kernel", "add_gard"], "did you mean 'add_grad'"),
        (["kernel", "mv", "--dtype", "flot32"], "did you mean 'float32'"),
        (["kernel", "mv", "--dtype", "int8"], "not specified for int8"),
        (["kernel", "mv", "--backend", "cpu:ful"], "did you mean 'cpu:full'"),
        (["kernel", "mv", "--shape", "x=2x3", "--shape", "vec=4"], "invalid arguments"),
        (["kernel", "mv", "--shape", "x=2by3"], "--shape takes extents"),
        (["kernel", "add", "--attr", "axes=1"], "did you mean 'axis'"),
        (["kernel", "add", "--input", "x=[300]", "--dtype", "int8"], "int8 cannot hold x[0] = 300"),
        (["check", "absent.yaml"], "absent.yaml: No such file"),
        (["check", "--shard", "5/4"], "--shard takes I/N"),
        (["check", "--kernel", "mv", "--case", "nothing*"], "no case matches"),
        (["check", "--json", "absent/r.json"], "there is no folder absent"),
        (["check", "--allow", "tf23"], "did you mean 'tf32'"),
        (["diff", "mv"], "two sides"),
    ],
)
def test_a_wrong_request_exits_2_without_a_traceback(phi, words, message):
    ran = phi(*words, *["--backend", "cpu:numpy"] * ("--backend" not in words))
    assert ran.code == 2 and message in ran.err and "Traceback" not in ran.err


def test_a_value_past_the_dtype_is_a_skip_unless_the_dtype_was_named(phi, write):
    text = "kernel: add\ncases:\n  - {name: a, inputs: {x: [0.5], y: [1]}}\n"
    ran = phi("check", write("a.yaml", text), "--backend", "cpu:numpy", rows=True)
    assert ran.code == 0 and "not a whole number" in next(row["message"] for row in ran.rows if row["dtype"] == "int8")
    ran = phi("check", write("a.yaml", f"{text}dtypes: [int8]"), "--backend", "cpu:numpy")
    assert ran.code == 2 and "a.yaml:3: case a: int8 cannot hold" in ran.err


def test_a_run_of_skips_is_no_success_and_strict_allows_none(phi, mv_backend, mv_cases):
    assert phi("check", "--kernel", "mv", "--backend", mv_backend("raise Unsupported('no')")).code == 2
    words = ("check", mv_cases(1, 2), "--backend", mv_backend("if len(x) == 2: raise Unsupported('too tall')"))
    assert "too tall" in phi(*words).out
    assert (phi(*words).code, phi(*words, "--strict").code) == (0, 1)


def test_unimplemented_must_be_expected_with_its_text(phi, mv_backend, write):
    def code(backends):
        path = write("a.yaml", f"kernel: mv\nbackends: {backends}\ncases: [{{name: a}}]")
        return phi("check", path, "--backend", mv_backend("raise Unimplemented('not yet')")).code

    expectations = [
        "{}",
        "{mine: {error: unimplemented, message: yet}}",
        "{mine: {error: unimplemented, message: no.}}",
    ]
    assert list(map(code, expectations)) == [1, 0, 1]


def test_a_malformed_tensor_reaches_only_a_backend_that_validates(phi, write):
    x = "{layout: coo, shape: [2], indices: [[5]], values: [1]}"
    path = write(
        "a.yaml",
        f"kernel: empty_like_coo\ncases: [{{name: a, inputs: {{x: {x}}}, expect: {{error: invalid_argument}}}}]",
    )
    for validates, code in ((False, 2), (True, 1)):
        source = f"from phi_run.backends import *\nbackend = Backend('b', validates={validates})\n"
        write("b.py", source + "backend.kernel('empty_like_coo', ['float32'])(lambda ctx, x: x)")
        ran = phi("check", path, "--backend", "b.py")
        assert ran.code == code and ("no kernel was called" in ran.err) != validates


@pytest.mark.parametrize(
    ("entry", "code", "verdict"),
    [
        ("{case: rows-2, reason: why}", 0, "xfail"),
        ("{case: 'rows-*', dtype: fp32}", 0, "xfail"),
        ("{case: rows-2, skip: true}", 0, "skip"),
        ("{case: rows-2}, {case: rows-1}", 1, "xfail"),
        ("{case: rows-2}, {case: rows-1, flaky: yes}", 0, "xfail"),
        ("{case: rows-2, backend: other}", 1, "fail"),
    ],
)
def test_known_failures(phi, mv_backend, mv_cases, write, entry, code, verdict):
    known = write("known.yaml", f"[{entry}]")
    ran = phi(
        "check", mv_cases(1, 2), "--backend", mv_backend(WRONG_AT_2), "--known-failures", known, "--strict", rows=True
    )
    assert (ran.code, ran.rows[1]["verdict"]) == (code, verdict)


def test_written_known_failures_make_the_run_hold(phi, mv_backend, write):
    cases = write("a.yaml", "kernel: mv\ncases: [{name: 'a[1]*', inputs: {x: {shape: [2, 2]}}}, {name: a1}]")
    words = ("check", cases, "--backend", mv_backend(WRONG_AT_2))
    assert phi(*words, "--write-known-failures", "known.yaml").code == 1
    assert phi(*words, "--known-failures", "known.yaml").code == 0


def test_shards_add_up_to_the_whole_run(phi, mv_backend, tmp_path, write):
    known = write("known.yaml", "[{case: 'tail*'}, {case: 'every*'}, {case: 'ones*'}, {case: 'found*'}]")
    words = (
        "check",
        "--kernel",
        "mv",
        "--backend",
        mv_backend("if len(x) == 129: out += 1"),
        "--known-failures",
        known,
    )
    whole = phi(*words, rows=True)
    assert whole.code == 1 and "known.yaml:1: this known failure is stale" in whole.out
    files = [f"{index}.json" for index in range(1, 5)]
    assert [phi(*words, "--shard", f"{file[0]}/4", "--json", file).code for file in files] == [0] * 4
    merged = phi("report", *files, rows=True)
    assert merged.rows == whole.rows and merged.code == 1 and "stale" in merged.out
    assert sum(len(json.loads((tmp_path / file).read_text())["results"]) for file in files) == len(whole.rows)
    missing = phi("report", *files[:2], files[3])
    assert missing.code == 2 and "shard 3/4 is missing" in missing.err


def test_tf32_passes_only_when_allowed_and_a_dropped_row_still_fails(phi, mv_backend):
    rounded = """
        cut = lambda a: (a.copy().view(np.uint32) & 0xFFFFE000).view(np.float32)
        with np.errstate(all="ignore"):
            out[...] = (cut(x) * cut(vec))[:, : -1 if {drop} and len(vec) > 4000 else None].sum(axis=1)
    """
    words = ("check", "--kernel", "mv", "--backend")
    plain = phi(*words, mv_backend(rounded.format(drop=False)))
    assert plain.code == 1 and "--allow tf32" in plain.out
    assert phi(*words, "mine.py", "--allow", "tf32").code == 0
    assert phi(*words, mv_backend(rounded.format(drop=True)), "--allow", "tf32").code == 1


def test_two_files_with_one_name_are_told_apart(phi, mv_backend, mv_cases):
    ran = phi(
        "check", mv_cases(1), "--backend", mv_backend(name="a.py"), "--backend", mv_backend(name="b.py"), rows=True
    )
    assert [row["backend"] for row in ran.rows] == ["mine (a.py)", "mine (b.py)"]
