"""A build is known by its code, and two builds are not merged as one."""

import json
from pathlib import Path

import pytest

from phi_run.backends.errors import UsageError
from phi_run.conformance.judge.records import Environment, Result, Run, Verdict
from phi_run.reports.saved import merge, to_json
from phi_run.runner.check.builds import build_of
from phi_run.runner.check.resuming import resumed
from phi_run.runner.workers.sources import FILE


@pytest.mark.parametrize(
    ("flag", "files", "edited"),
    [
        ("phi:npu", {"libnpu.so": "1"}, "libnpu.so"),
        ("{}/k.cc", {"k.cc": '#include "sub/k.h"', "sub/k.h": '#include "../k.cc"'}, "sub/k.h"),
        ("{}/k.py", {"k.py": "compile_and_load('k.c')", "k.c": "int x;"}, "k.c"),
    ],
)
def test_a_build_follows_its_code_and_not_its_place(write, tmp_path, monkeypatch, flag, files, edited):
    def build(folder, texts):
        first, *_ = [write(f"{folder}/{name}", text) for name, text in texts.items()]
        monkeypatch.setenv("CUSTOM_DEVICE_ROOT", str(tmp_path / folder))
        compiled_here = write(f"{folder}/cache/phi-run/builds/shim/1.so", folder)
        return build_of(flag.format(tmp_path / folder), [f"{FILE}{first}", f"{FILE}{compiled_here}"])

    assert build("a", files) == build("b", files) != build("c", files | {edited: "2"})


def test_check_records_the_build_and_report_tells_two_apart(phi, mv_backend, mv_cases, tmp_path):
    def checked(name, fault, *words):
        ran = phi(
            "check", mv_cases(2), "--backend", mv_backend(fault, f"{name}/mine.py"), "--json", name + ".json", *words
        )
        build = json.loads((tmp_path / f"{name}.json").read_text())["environment"]["builds"]["mine"]
        assert f"build {build}" in ran.out
        return build

    assert checked("old", "out += 1") != checked("new", "") == checked("copy", "", "--jobs", "0")
    merged = phi("report", "old.json", "new.json")
    assert merged.code == 2 and "different builds of mine" in merged.err and "--against" in merged.err
    assert "1 fixed, 0 broken" in phi("report", "new.json", "--against", "old.json").out


def test_a_run_of_another_build_is_not_resumed(write):
    def environment(build):
        return Environment(basis={"--seed": "0"}, builds={"mine": build})

    path = write("r.json", to_json(Run(environment("a"), ())).encode())
    assert resumed(path, environment("a"), set())[1] == []
    with pytest.raises(UsageError, match="the build of mine"):
        resumed(path, environment("b"), set())


def saved(build, kernel, verdict=Verdict.PASS, **environment):
    row = Result(kernel, "a", "mine", "float32", verdict)
    return Path(f"{build}.json"), Run(Environment(builds={"mine": build} if build else {}, **environment), (row,))


def test_builds_of_other_kernels_merge_with_a_warning_unless_they_are_shards():
    environment = merge([saved("a", "mv"), saved("b", "add")]).environment
    assert environment.builds == {"mine": "a+b"} and "2 builds of mine" in environment.warnings[0]
    assert not merge([saved("a", "mv"), saved("a", "mv")]).environment.warnings
    with pytest.raises(UsageError, match="not shards of one run"):
        merge([saved("a", "mv", shard=(1, 2)), saved("b", "add", shard=(2, 2))])


def test_files_with_no_build_that_disagree_get_a_warning():
    [warning] = merge([saved("", "mv", Verdict.FAIL), saved("b", "mv")]).environment.warnings
    assert "passed in one file and failed in another" in warning
