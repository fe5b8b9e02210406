"""The build cache, on a file that compiles in an instant."""

import ctypes
import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from phi_run.backends import Unavailable
from phi_run.backends.phi.cache import built
from phi_run.backends.phi.toolchain import Command, compiler, shim_command


@pytest.fixture
def command(write, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    write("odd $name #1/base.h", "#define BASE 10\n")
    source = write("odd $name #1/f.cc", '#include "base.h"\nextern "C" int f() { return BASE + EXTRA + 0; }\n')
    return Command(source, (*compiler(), "-shared", "-fPIC", "-DEXTRA=0", str(source)), ("1",))


def answer(command):
    return ctypes.CDLL(str(built(command))).f()


def rewrite(path, old, new):
    """An edit that changes neither the size nor the time."""
    before = path.stat()
    path.write_text(path.read_text().replace(old, new))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def test_a_build_follows_the_source_its_headers_the_flags_and_the_versions(command, caplog):
    assert (answer(command), answer(command), len(caplog.records)) == (10, 10, 1)
    rewrite(command.source, "+ 0", "+ 1")
    assert answer(command) == 11
    rewrite(command.source.with_name("base.h"), "10", "20")
    assert answer(command) == 21
    assert answer(replace(command, words=(*command.words, "-UEXTRA", "-DEXTRA=4"))) == 25
    assert built(replace(command, versions=("2",))) != built(command)
    assert len(caplog.records) == 5


def test_a_build_that_nobody_uses_is_removed(command):
    old, recent = (built(replace(command, versions=(version,))) for version in "ab")
    os.utime(old.with_name("lock"), (0, 0))
    built(command)
    assert recent.exists() and not old.exists()


def test_runs_at_once_share_one_build(command, caplog):
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(answer, [command] * 4)) == [10] * 4
    assert len(caplog.records) == 1


def test_a_save_during_the_compile_is_not_lost(command):
    script = '"$@" && if grep -q "+ 0" "$0"; then sed -i "s/+ 0/+ 3/" "$0"; fi'
    assert answer(replace(command, words=("sh", "-c", script, str(command.source), *command.words))) == 13


@pytest.mark.parametrize(
    ("header", "package"),
    [("Eigen/Core", "libeigen3-dev"), ("glog/logging.h", "libgoogle-glog-dev"), ("cblas.h", "libblas-dev")],
)
def test_a_missing_header_names_its_package(command, header, package):
    command.source.write_text(f"#include <{header}>\n")
    with pytest.raises(Unavailable, match=f"apt-get install {package}"):
        built(replace(command, words=(*command.words, "-nostdinc", "-I.")))


def test_a_missing_compiler_names_its_package(monkeypatch):
    monkeypatch.setenv("CXX", "no-such-compiler")
    with pytest.raises(Unavailable, match=r"no no-such-compiler; apt-get install g\+\+"):
        shim_command()
