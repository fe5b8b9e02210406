"""Each entry in known-failures/ has a script, and the script does what its comments say.

    print(x)  # SEEN, not RIGHT        one for each line that is printed
    call(x)  # raises ValueError: some of the message
    call(x)  # dies with SIGSEGV       or SIGALRM, after `signal.alarm`, for a hang

A script's file is named for the library that it imports. Where all its entries are flaky, it may print RIGHT.
"""

import re
import signal
import subprocess
from functools import cache
from pathlib import Path

import pytest
import yaml

from phi_run.conformance.gate.knownfile import read_known_failures
from phi_run.conformance.gate.scripts import script_of, sections

HERE = Path(__file__).parent
FOLDER = HERE.parents[1] / "known-failures"
LISTS = sorted(FOLDER.glob("*.yaml"))
ENTRIES = [entry for path in LISTS for entry in read_known_failures(path)]
SCRIPTS = {
    f"scripts/{path.name}#{name}".removesuffix("#"): text
    for path in sorted([*FOLDER.glob("scripts/*.py"), *FOLDER.glob("scripts/*.cc")])
    for name, text in sections(path).items()
}
PRIVATE = re.compile(r"\b_(legacy_)?C_ops\.|\bcore\.|\btorch\.(ops|_)")


def library(name):
    return Path(name).name.partition("_")[0]


def reach(name):
    return "c++" if ".cc" in name else "private" if PRIVATE.search(SCRIPTS[name]) else "public"


def is_slow(name):
    return reach(name) == "c++" or "SIGALRM" in SCRIPTS[name]


@pytest.mark.parametrize("path", LISTS, ids=lambda path: path.name)
def test_a_list_is_plain_yaml(path):
    assert len(yaml.safe_load(path.read_text())) == len(read_known_failures(path))


def test_every_entry_has_a_script_of_the_reach_that_it_states():
    for entry in ENTRIES:
        assert entry.script and entry.reason and "phi_run" not in script_of(entry, FOLDER), entry.where
        assert entry.reach == reach(entry.script), entry.where


@pytest.mark.parametrize("spoil", ["0 * each", "-each", "os.abort()"])
@pytest.mark.parametrize(("name", "kernel"), [("torch", "layer_norm_grad"), ("phi", "multiply_grad")])
def test_a_loss_of_precision_excuses_nothing_worse(phi, write, name, kernel, spoil):
    backend = f"""
import os
from phi_run.backends import Backend
from phi_run.runner import call

backend = Backend("mine")

@backend.kernel("{kernel}", dtypes=["bfloat16"])
def spoilt(ctx, **arguments):
    return tuple(({spoil}).astype(each.dtype) for each in call("{kernel}", backend="cpu:numpy", **arguments))
"""
    words = ("--kernel", kernel, "--dtype", "bfloat16", "--case", "shape-3x4*", "--fail-fast")
    ran = phi("check", "--backend", write("mine.py", backend), *words, "--known-failures", FOLDER / f"{name}.yaml")
    assert ran.code == 1 and "not excused by" in " ".join(ran.out.split()), ran.out + ran.err


@pytest.fixture(scope="module")
def run_python(python_with, tmp_path_factory):
    """The exit status, output and error text of a script. The quick ones of a library share one import of it."""

    @cache
    def run_together(names):
        folder = tmp_path_factory.mktemp("scripts")
        paths = {name: folder / f"{at}.py" for at, name in enumerate(names)}
        for name, path in paths.items():
            path.write_text(SCRIPTS[name])
        done = python_with(library(names[0]), HERE / "forked.py", library(names[0]), *paths.values())
        assert done.returncode == 0, done.stderr
        return paths

    def run(name):
        alike = (each for each in SCRIPTS if library(each) == library(name) and not is_slow(each))
        path = run_together((name,) if is_slow(name) else tuple(alike))[name]
        status, out, err = (Path(f"{path}.{suffix}").read_text() for suffix in ("status", "out", "err"))
        return int(status), out, err

    return run


def run_cc(name, paddle, folder):
    (folder / "main.cc").write_text(SCRIPTS[name])
    headers = [f"-I{paddle}/include", f"-I{paddle}/include/third_party"]
    libraries = [f"-L{paddle}/libs", f"-Wl,-rpath,{paddle}/libs", "-lphi_core", "-lcommon"]
    subprocess.run(["g++", "-std=c++17", "-w", "main.cc", *headers, *libraries], cwd=folder, check=True)
    done = subprocess.run(["./a.out"], cwd=folder, capture_output=True, text=True, timeout=120)
    return done.returncode, done.stdout, done.stderr


@pytest.mark.parametrize("name", [pytest.param(name, marks=[pytest.mark.sweep] * is_slow(name)) for name in SCRIPTS])
def test_the_defect_reproduces(name, run_python, needs, tmp_path):
    comments = "\n".join(re.findall(r"(?m)\S  (?:#|//) (.*)", SCRIPTS[name]))
    printed = re.findall(r"(?m)^(?!raises |dies with )(.*), not (.*)", comments)
    dies, raises = re.search(r"(?m)^dies with (.*)", comments), re.search(r"(?m)^raises (\S+): (.*)", comments)
    assert printed or dies or raises
    assert all(seen != right for seen, right in printed)
    status, out, err = run_cc(name, needs("paddle"), tmp_path) if reach(name) == "c++" else run_python(name)
    flaky = {entry.flaky for entry in ENTRIES if entry.script == name} == {True}
    if flaky and (status, out.splitlines()) == (0, [right for _, right in printed]):
        pytest.skip("this machine gives the right answer")
    assert out.splitlines() == [seen for seen, _ in printed], err
    assert status in ([-signal.Signals[each] for each in dies[1].split(" or ")] if dies else [int(bool(raises))]), err
    if raises:
        assert raises[2] in err.partition(f"\n{raises[1]}: ")[2], err
