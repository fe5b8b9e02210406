import json
import os
import signal
import subprocess
import time
from functools import partial

import pytest


def verdicts(ran):
    return {row["case"]: row["verdict"] for row in ran.rows}


def test_each_way_to_die_costs_one_result(phi, mv_backend, mv_cases):
    fault = """
        if len(x) == 2: print("last words"); ctypes.string_at(0)
        if len(x) == 4: os.abort()
        if len(x) == 6: os._exit(0)
        if len(x) == 7: sys.exit(0)
        if len(x) == 9: time.sleep(600)
    """
    ran = phi("check", mv_cases(*range(1, 11)), "--backend", mv_backend(fault), "--timeout", 3, rows=True)
    broken = {"rows-2": "crash", "rows-4": "crash", "rows-6": "crash", "rows-7": "crash", "rows-9": "timeout"}
    assert ran.code == 1
    assert verdicts(ran) == {f"rows-{m}": "pass" for m in range(1, 11)} | broken
    rows = {row["case"]: row for row in ran.rows}
    assert "SIGSEGV" in rows["rows-2"]["message"] and "SIGABRT" in rows["rows-4"]["message"]
    assert rows["rows-2"]["printed"] == "last words\n"
    assert "mine.py" in rows["rows-2"]["detail"] and "mine.py" in rows["rows-9"]["detail"]


@pytest.mark.sweep
def test_a_memory_blow_up_is_killed(phi, mv_backend, mv_cases):
    fault = "while len(x) == 1: state[len(state)] = np.ones(1 << 27, np.uint8)"
    ran = phi("check", mv_cases(1, 2), "--backend", mv_backend(fault), "--timeout", 300, rows=True)
    assert verdicts(ran) == {"rows-1": "crash", "rows-2": "pass"}
    assert "memory blew up" in ran.out


@pytest.mark.parametrize("effect", ["os.abort()", "out += 1"])
@pytest.mark.parametrize("own_fault", ["pass", "out += 1"])
def test_damage_is_blamed_on_its_cause(phi, mv_backend, mv_cases, effect, own_fault):
    fault = f"""
        if len(x) == 2: state["damaged"] = True; {own_fault}
        if len(x) == 5 and state: {effect}
    """
    ran = phi("check", mv_cases(*range(1, 7)), "--backend", mv_backend(fault), rows=True)
    assert [case for case, verdict in verdicts(ran).items() if verdict != "pass"] == ["rows-2"]


def test_what_a_kernel_prints_stays_with_its_result(phi, mv_backend, mv_cases):
    fault = 'if len(x) == 2: ctypes.CDLL(None).printf(b"from C "); print("\\x1b[2J", file=sys.stderr)'
    ran = phi("check", mv_cases(1, 2, 3), "--backend", mv_backend(fault), rows=True)
    assert ran.code == 0 and "from C" not in ran.out + ran.err
    assert ["from C \x1b[2J" in row.get("printed", "") for row in ran.rows] == [False, True, False]


@pytest.mark.parametrize(("flags", "threads"), [((), "1"), (("--threads", 3), "3")])
def test_blas_keeps_to_one_thread_in_a_check_unless_asked(phi, mv_backend, mv_cases, flags, threads):
    backend = mv_backend('import os; print(os.environ["OPENBLAS_NUM_THREADS"])')
    assert phi("check", mv_cases(1), "--backend", backend, *flags, rows=True).rows[0]["printed"].split()[0] == threads


def test_an_exception_shows_the_kernels_frames_only(phi, mv_backend, mv_cases):
    ran = phi("check", mv_cases(1), "--backend", mv_backend("1 / 0"))
    assert ran.code == 1 and "mine.py" in ran.out and "ZeroDivisionError" in ran.out and "subject.py" not in ran.out


def test_jobs_0_runs_in_process(phi, mv_backend, mv_cases):
    ran = phi("check", mv_cases(1), "--backend", mv_backend("print(sys.argv[1])"), "--jobs", 0)
    assert ran.code == 0 and ran.out.startswith("check\n")


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_ctrl_c_keeps_what_finished_and_leaves_no_process(tmp_path, executable, mv_backend, mv_cases, jobs):
    fault = 'if len(x) in (2, 3): open(f"hanging-{os.getpid()}", "w"); time.sleep(600)'
    command = [
        executable,
        "check",
        mv_cases(1, 2, 3),
        "--backend",
        mv_backend(fault),
        "--json",
        "r.json",
        "--jobs",
        jobs,
    ]
    # A shell starts a background job with SIGINT ignored, and every descendant inherits that.
    as_in_a_terminal = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    process = subprocess.Popen(
        command, cwd=tmp_path, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, preexec_fn=as_in_a_terminal
    )
    while len(hanging := list(tmp_path.glob("hanging-*"))) < int(jobs) and process.poll() is None:
        time.sleep(0.05)
    process.send_signal(signal.SIGINT)
    assert "Traceback" not in process.communicate(timeout=60)[0] and process.returncode == 130
    assert [row["case"] for row in json.loads((tmp_path / "r.json").read_text())["results"]] == ["rows-1"]
    for marker in hanging:
        with pytest.raises(ProcessLookupError):
            os.kill(int(marker.name.partition("-")[2]), 0)


@pytest.fixture
def forking(mv_backend, tmp_path):
    def make(fault, forks=True):
        path = tmp_path / mv_backend(fault)
        path.write_text(f"{path.read_text()}\nbackend.survives_fork = {forks}\n")
        return path

    return make


@pytest.mark.parametrize("forks", [True, pytest.param(False, marks=pytest.mark.sweep)])
def test_isolated_calls_get_a_verdict_and_harm_no_other_row(phi, write, forking, mv_cases, forks):
    fault = """
        if state: os.abort()
        if len(x) == 2: os.abort()
        if len(x) == 4: state["damaged"] = True
        if len(x) == 7: out += 1
    """
    backend = forking(fault, forks)
    known = write("known.yaml", "- {when: 'x.shape[0] in [2, 4, 6]', isolate: true}")
    ran = phi("check", mv_cases(*range(1, 8)), "--backend", backend, "--known-failures", known, "--jobs", 1, rows=True)
    assert list(verdicts(ran).values()) == ["pass", "xfail", "pass", "xfail", "pass", "pass", "fail"]
    assert "SIGABRT" in ran.rows[1]["message"] and "SIGABRT" in ran.rows[3]["message"]


@pytest.mark.parametrize(("other", "verdict"), [("if state: os.abort()", "xfail"), ("out += ctx.threads == 7", "fail")])
def test_an_isolated_call_answers_for_later_damage_and_for_no_other_fault(phi, write, forking, other, verdict):
    backend = forking(f"if ctx.threads == 3: state['damaged'] = True\nif ctx.threads != 3:\n    {other}")
    known = write("known.yaml", "- {when: call.threads == 3, isolate: true}")
    series = ("--kernel", "mv", "--dtype", "float32", "--case", "threads-*", "--jobs", 1)
    ran = phi("check", *series, "--backend", backend, "--known-failures", known, rows=True)
    assert set(verdicts(ran).values()) == {verdict}


@pytest.mark.sweep
def test_an_isolated_call_that_hangs_is_a_timeout(phi, write, forking, mv_cases):
    backend = forking("if len(x) == 2: time.sleep(600)")
    known = write("known.yaml", "- {case: rows-2, isolate: true, cause: timeout}")
    ran = phi("check", mv_cases(2, 3), "--backend", backend, "--known-failures", known, "--timeout", 2, rows=True)
    assert verdicts(ran) == {"rows-2": "xfail", "rows-3": "pass"}
