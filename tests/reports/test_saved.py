"""Saved results are strict JSON, read back whole, and release 0.1's still open. It wrote the files in released/."""

import json
import math
from dataclasses import replace
from pathlib import Path

import pytest

from phi_run.backends.errors import UsageError
from phi_run.conformance.bench.regression import work_of
from phi_run.conformance.gate.gate import Exit, decide
from phi_run.conformance.gate.known import Known
from phi_run.conformance.gate.knownfile import read_known_failures
from phi_run.conformance.judge.records import Run, Verdict
from phi_run.reports.saved import read_run, to_json

RELEASED = Path(__file__).with_name("released")


def strict(text):
    return json.loads(text, parse_constant=lambda word: pytest.fail(f"{word} is not JSON"))


@pytest.mark.parametrize("name", ["results.json", "baseline.json"])
def test_released_files_open_whole(name):
    before = json.loads((RELEASED / name).read_text(), parse_constant=str)
    after = strict(to_json(read_run(RELEASED / name)))
    assert before["environment"].items() <= after["environment"].items()
    for old, new in zip(before["results"], after["results"], strict=True):
        assert old.items() <= new.items()


def test_a_released_list_excuses_its_run():
    run = read_run(RELEASED / "results.json")
    rows = tuple(map(Known(read_known_failures(RELEASED / "known.yaml")).applied, run.results))
    assert [row.case for row in rows if row.verdict is Verdict.XFAIL] == ["rows-2", "rows-3", "rows-4"]
    assert (decide(run).exit, decide(Run(run.environment, rows)).exit) == (Exit.BREAKS, Exit.HOLDS)


@pytest.mark.parametrize("beta", [math.inf, -math.inf, math.nan, [1.0, math.inf]])
def test_a_number_that_json_lacks_reads_back(write, beta):
    run = read_run(RELEASED / "baseline.json")
    row = replace(run.results[0], timing=replace(run.results[0].timing, attrs={"beta": beta}), file="\udcff.yaml")
    text = to_json(Run(replace(run.environment, seed=-1), (row,)), section=[{"ratio": math.nan}])
    assert strict(text)["section"] == [{"ratio": "NaN"}]
    [back] = read_run(write("r.json", text.encode())).results
    assert (work_of(back), back.file) == (work_of(row), row.file)


def test_an_infinite_attribute_in_a_case_file(phi, write, tmp_path):
    write("c.yaml", "kernel: addmm_csr_dense\ncases: [{name: a, attrs: {beta: .inf}}]")
    assert phi("bench", "c.yaml", "--backend", "cpu:numpy", "--seconds", "0.01", "--json", "r.json").code == 0
    assert strict((tmp_path / "r.json").read_text())["results"][0]["attrs"]["beta"] == "Infinity"


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('"verdict": "pass"', '"verdict": "good"', "result 1: .*'good'.*verdict"),
        ('"threads": 2', '"threads": "two"', "result 1: .*threads"),
        ('"bytes": 600', '"bytes": -1', "`bytes` is -1"),
        ('"samples_s": [', '"samples_s": [0, ', "not a positive number"),
        ('"shard": null', '"shard": [3, 2]', "`shard` is"),
    ],
)
def test_a_wrong_value_is_named(write, old, new, words):
    with pytest.raises(UsageError, match=words):
        read_run(write("r.json", (RELEASED / "baseline.json").read_text().replace(old, new).encode()))
