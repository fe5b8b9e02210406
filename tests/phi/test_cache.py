"""The build cache, on a file that compiles in an instant."""

import ctypes
import os
import subprocess
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from phi_run.backends import Unavailable
from phi_run.backends.native.cache import built
from phi_run.backends.native.compiler import Command, compiler
from phi_run.backends.phi.toolchain import shim_command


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
    script = 'case "$*" in *" -c "*) sed -i "s/+ 0/+ 3/" "$0"/f.cc;; esac; "$@"'
    saving = replace(command, words=("sh", "-c", script, str(command.source.parent), *command.words))
    assert answer(saving) == 13
    rewrite(command.source, "+ 3", "+ 0")
    assert answer(saving) == 13 and "+ 3" in command.source.read_text()


ARCHIVE = "$CXX -fPIC -c -x c++ term.txt -o term.o && ar rcs"
#: The file's first lines, the flags, a script that sets the term to $N, and environment variables.
LINKED, INCLUDED = "int term();", "#include <term.h>"
ROUTES = {
    "static": (LINKED, "-L. -lterm", f"{ARCHIVE} libterm.a term.o", {}),
    "by-file-name": (LINKED, "-L . -l:term.a", f"{ARCHIVE} term.a term.o", {}),
    "library-path": (LINKED, "-lterm", f"{ARCHIVE} a/libterm.a term.o", {"LIBRARY_PATH": "a"}),
    "linker-option": (LINKED, "-Wl,--whole-archive,t.a,--no-whole-archive", f"{ARCHIVE} t.a term.o", {}),
    "linker-response": (LINKED, "-Wl,@rsp", f"{ARCHIVE} $N.a term.o && echo $N.a > rsp", {}),
    "linker-script": (LINKED, "-L. -lterm", f"{ARCHIVE} t.a term.o && echo 'INPUT(t.a)' > libterm.so", {}),
    "thin": (LINKED, "t.a", f"{ARCHIVE}T new.a term.o && cp -n new.a t.a || true", {}),
    "shadowed-library": (LINKED, "-Lb -La -lterm", f"{ARCHIVE} $PLACE/libterm.a term.o", {}),
    "second-source": (LINKED, "more.cc", "cp term.txt term.h && echo '#include \"term.h\"' > more.cc", {}),
    "response": ("int term() { return N; }", "@rsp", "echo -Ia -DN=$N > rsp", {}),
    "forced-include": ("", "-include term.h", "cp term.txt term.h", {}),
    "cpath": (INCLUDED, "", "cp term.txt a/term.h", {"CPATH": "a"}),
    "system-header": (INCLUDED, "-isystem a", "cp term.txt a/term.h", {}),
    "shadowed-header": (INCLUDED, "-Ib -Ia", "cp term.txt $PLACE/term.h", {}),
    "has-include": ("int term() { return\n#if __has_include(<2>)\n1 +\n#endif\n1; }", "-Ia", "touch a/$N", {}),
    "precompiled": ("", "-include t.h", "cp term.txt t.h && $CXX -fPIC -DEXTRA=0 t.h && : > t.h", {}),
    "incbin": (
        'asm(".data; held: .incbin \\"n\\"; .text"); extern char held __attribute__((visibility("hidden")));'
        "int term() { return held - '0'; }",
        "",
        "echo $N > n",
        {},
    ),
}


@pytest.mark.parametrize("route", ROUTES)
def test_a_build_follows_all_that_the_tools_read(command, route, tmp_path, monkeypatch, caplog):
    start, flags, script, variables = ROUTES[route]
    monkeypatch.chdir(tmp_path)
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    command.source.write_text(f'{start}\nextern "C" int f() {{ return term(); }}\nauto when = __TIME__;\n')
    command = replace(command, words=(*command.words, "-Wl,-Bsymbolic", *flags.split()))
    for number, place in ((1, "a"), (2, "b")):
        given = {"N": str(number), "PLACE": place, "CXX": " ".join(compiler())}
        whole = f'mkdir -p a b && echo "int term() {{ return $N; }}" > term.txt && {script}'
        subprocess.run(
            f"{whole} && find . -maxdepth 2 -type f -exec touch -d @1 {{}} +",
            shell=True,
            env=os.environ | given,
            check=True,
        )
        assert answer(command) == number
    caplog.clear()
    assert answer(command) == 2 and not caplog.records


def test_a_relative_path_is_read_from_the_current_folder(command, write, monkeypatch):
    command = replace(command, words=(*command.words, "-UEXTRA", "-include", "extra.h"))
    for number in (1, 2):
        monkeypatch.chdir(write(f"{number}/extra.h", f"#define EXTRA {number}\n").parent)
        assert answer(command) == 10 + number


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
