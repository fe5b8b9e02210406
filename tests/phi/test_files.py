"""`--backend FILE.cc` and `FILE.so`."""

from pathlib import Path

import pytest

from phi_run.backends.native.cache import built
from phi_run.backends.phi.toolchain import kernel_command

FAULTS = Path(__file__).with_name("faults.cc")


def messages(ran):
    return {int(row["case"].removeprefix("rows-")): row["message"] for row in ran.rows if row["verdict"] != "pass"}


def test_each_fault_costs_one_result_and_is_named(phi, mv_cases):
    ran = phi("check", mv_cases(*range(1, 10), 12), "--backend", FAULTS, "--jobs", 1, rows=True)
    expected = {
        2: "out was never allocated",
        3: "out shares memory with the input vec",
        4: "killed by SIGSEGV",
        5: "killed by SIGABRT",
        6: "raised Unimplemented: later",
        7: "out[6] was never written",
        8: "wrote 4 bytes past out",
        9: "wrote 4 bytes past scratch memory",
    }
    found = messages(ran)
    assert ran.code == 1 and len(ran.rows) == 10 and found.keys() == expected.keys()
    assert all(text in found[rows] for rows, text in expected.items()), found
    assert "Native stack (most recent call first)" in ran.out and " at faults.cc:" in ran.out and ".py" not in ran.out


def test_only_the_files_kernels_are_judged_and_it_may_do_what_the_wheel_refuses(phi):
    ran = phi("check", "--backend", FAULTS, "--case", "three-entries", "--jobs", 1, rows=True)
    assert [(row["kernel"], row["dtype"], row["verdict"]) for row in ran.rows] == [
        ("addmm_coo_dense", "float32", "pass")
    ]
    assert "faults.cc also registers no_such_kernel" in ran.out


def test_a_library_leaves_the_stock_kernel_in_place(phi, mv_cases, write):
    library = write("faults.so", built(kernel_command(FAULTS, [])).read_bytes())
    ran = phi("check", mv_cases(7), "--backend", library, "--backend", "phi", "--jobs", 0, rows=True)
    assert {row["backend"]: row["verdict"] for row in ran.rows} == {"faults.so": "fail", "phi": "pass"}


@pytest.mark.sweep
def test_a_sanitizers_report_has_the_file_and_line(phi, mv_cases):
    ran = phi("check", mv_cases(1, 10, 11), "--backend", FAULTS, "--sanitize", "undefined,address", rows=True)
    line = {text.partition("// ")[2]: at for at, text in enumerate(FAULTS.read_text().splitlines(), 1)}
    found = messages(ran)
    assert found.pop(10).endswith(f"heap-buffer-overflow, a read of 4 bytes, at {FAULTS}:{line['reads too far']}")
    assert "signed integer overflow" in found[11] and found.pop(11).endswith(f"{FAULTS}:{line['overflows']}")
    assert not found and "faults.cc:address,undefined --kernel mv --case rows-10" in ran.out


@pytest.mark.sweep
def test_a_file_from_paddles_development_branch(phi, shared):
    ran = phi("check", "--backend", shared / "phi-sources/mv_grad_kernel.cc", "--strict", "--jobs", 1)
    assert ran.code == 0, ran.out + ran.err


@pytest.mark.parametrize(
    ("name", "content", "words", "said"),
    [
        ("a.cc", "int f() { return one; }\nint g() { return two; }", [], "a.cc:1:18: error: 'one' was not declared"),
        ("a.so", "not a library", [], "a.so cannot be loaded"),
        ("a.cu", "", ["--sanitize", "address"], "--sanitize is for a C++ backend"),
        ("a.cc", "", ["--sanitize", "adress"], "did you mean 'address'?"),
        ("a.py", "", ["--sanitize", "address"], "--sanitize is for a C++ backend"),
    ],
)
def test_a_wrong_request(phi, write, name, content, words, said):
    ran = phi("check", "--backend", write(name, content), *words)
    assert ran.code == 2 and said in " ".join(ran.err.split()) and "'two'" not in ran.err


@pytest.mark.sweep
def test_a_starter_compiles_and_is_judged(phi):
    words = ["--kernel", "add", "--kernel", "add_double_grad", "--kernel", "reshape_csr"]
    assert phi("new", "backend", "mine", "--lang", "cc", *words).code == 0
    ran = phi("kernel", "add", "--backend", "mine.cc", "--dtype", "float32")
    assert ran.code == 1 and "was never written" in ran.out and "compiling mine.cc" in ran.err


def test_a_file_in_a_checkout_gets_its_headers_before_the_wheels(phi, write):
    write("Paddle/paddle/phi/kernels/mv_kernel.h", '#include "paddle/phi/not_in_the_wheel.h"\n')
    write("Paddle/paddle/phi/not_in_the_wheel.h", '#include "paddle/phi/nowhere.h"\n')
    write("Paddle/paddle/phi/core/dense_tensor.h", "#error the core is the wheel's\n")
    ran = phi(
        "check", "--backend", write("Paddle/paddle/phi/kernels/cpu/a.cc", '#include "paddle/phi/kernels/mv_kernel.h"')
    )
    assert ran.code == 2 and "add -I and the folder that holds paddle/phi/nowhere.h to CXXFLAGS" in " ".join(
        ran.err.split()
    )
