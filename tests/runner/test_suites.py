import csv
import json
from collections import Counter

import pytest

from phi_run.backends.errors import UsageError
from phi_run.conformance.inputs import suite
from phi_run.conformance.inputs.scope import Scope, read_suite, shipped_suites
from phi_run.conformance.inputs.suite import Selection, built_in_signatures

SPECIFIED = ["add", "add_grad", "add_n", "mv", "gelu", "gelu_grad", "mine"]
# A kernel of the name KERNEL that doubles a vector, with a specification of its own.
DOUBLING = """
    from phi_run.backends import Backend
    from phi_run.conformance.language import kernel

    @kernel("n -> n", ["float16", "float32", "float64"], name="KERNEL", polynomial=True)
    def spec(v):
        "out = 2 v."
        return v + v

    backend = Backend("doubler", specs=[spec])
    backend.kernel("KERNEL", ["float32", "int8", "uint16"])(lambda ctx, v: v + v)
    backend.untuned.add("KERNEL")
"""


@pytest.fixture
def doubling(write):
    return lambda kernel: write("doubler.py", DOUBLING.replace("KERNEL", kernel)).name


def skips(ran):
    return Counter((row["backend"], row["kernel"], row["dtype"]) for row in ran.rows if row["verdict"] == "skip")


def test_shipped_suites_have_the_members_of_the_table(shared):
    members = {}
    with (shared / "signatures.tsv").open() as table:
        for row in csv.DictReader(table, delimiter="\t"):
            for name in row["suites"].split():
                members.setdefault(name, set()).add(row["kernel"])
    with (shared / "next-kernels.tsv").open() as table:
        for kernel, suite_name in csv.reader(table, delimiter="\t"):
            if kernel in built_in_signatures() and suite_name.isalpha():
                members.setdefault(suite_name, set()).add(kernel)
    assert {name: each.kernels for name, each in shipped_suites().items()} == members


@pytest.mark.parametrize(
    ("globs", "suites", "built_in", "reached"),
    [
        ([], [], True, "add add_grad mv"),
        ([], [], False, "add add_grad mv gelu"),
        (["add*"], [], False, "add add_grad"),
        (["gelu*"], [], True, "gelu"),
        (["add_n", "*_grad"], [], False, "add_grad add_n"),
        (["gelu_*"], [], False, "gelu_grad"),
        ([], ["all"], True, " ".join(SPECIFIED)),
        (["gelu*"], ["core", "pointwise"], False, "gelu gelu_grad"),
    ],
)
def test_what_a_request_reaches_on_a_backend_that_has_gelu(globs, suites, built_in, reached):
    scope = Scope(SPECIFIED, globs, [read_suite(name, SPECIFIED) for name in suites])
    assert scope.kernels({"mv", "gelu"}, built_in) == reached.split()


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("kernels: [mv, gleu]", "s.yaml:1: unknown kernel 'gleu'; did you mean 'gelu'"),
        ("kernels: []", "a suite is one mapping"),
        ("kernel: mv\ncases: []", "a suite is one mapping"),
    ],
)
def test_a_wrong_suite_file_is_refused(write, text, words):
    with pytest.raises(UsageError, match=words):
        Scope(SPECIFIED, suites=[read_suite(str(write("s.yaml", text)), SPECIFIED)])


def test_threshold_cases_run_only_when_asked_for(write, monkeypatch):
    path = write("t.yaml", "kernel: mv\ntags: [thresholds]\ncases: [{name: edge-a}, {name: edge-b}]\n---\nkernel: add")
    monkeypatch.setattr(suite, "_THRESHOLD_CASES", path)

    def edges(**filters):
        selected = Selection(kernels=["mv"], **filters).select(built_in_signatures())
        return [case.name for case, _ in selected if case.file == path]

    assert edges() == edges(cases=["*"]) == []
    assert edges(cases=["*", "edge-b"]) == ["edge-b"]
    assert edges(tags=["thresholds"]) == edges(cases=["e*"]) == ["edge-a", "edge-b"]


def test_selecting_a_kernel_looks_up_no_other(monkeypatch):
    monkeypatch.setattr(suite, "SPECS", dict.fromkeys(suite.SPECS) | {"mv": suite.SPECS["mv"]})
    assert {case.kernel for case, _ in Selection(kernels=["mv"]).select(built_in_signatures())} == {"mv"}


def test_in_a_named_suite_each_gap_is_one_skip(phi, mv_backend, write):
    words = ("--backend", mv_backend(), "--suite", write("s.yaml", "kernels: [mv, mv_grad]"))
    ran = phi("check", *words, "--strict", rows=True)
    gaps = [("mv", "bfloat16"), ("mv", "float16"), ("mv", "float64"), ("mv_grad", "float32")]
    assert ran.code == 1 and skips(ran) == {("mine", *gap): 1 for gap in gaps}
    for command in (("fuzz", "--cases", 3), ("bench", "--seconds", 0.01, "--sweep", "--case", "*-8x8*")):
        ran = phi(*command, *words, rows=True)
        assert ran.code == 2 and skips(ran) == {("mine", "mv_grad", "float32"): 1}


def test_a_users_backend_gets_core_and_what_it_registers(phi, doubling, mv_backend):
    both = ("--backend", doubling("double"), "--backend", mv_backend())
    ran = phi("check", *both, "--case", "shape-3", "--case", "shape-3x4+4", rows=True)
    assert ran.code == 0 and "kernels, the suite core and those that it registers" in ran.out
    own = [(row["backend"], row["dtype"], row["verdict"]) for row in ran.rows if row["kernel"] == "double"]
    assert sorted(own) == [
        ("doubler", "bfloat16", "skip"),
        ("doubler", "float16", "skip"),
        ("doubler", "float32", "pass"),
        ("doubler", "float64", "skip"),
    ]
    assert {row["case"] for row in ran.rows if row["kernel"] == "mv"} == {"shape-3x4+4"}


def test_a_backends_own_specification_wins_and_others_then_lack_the_kernel(phi, doubling):
    both = ("--backend", doubling("mv"), "--backend", "cpu:numpy")
    ran = phi("check", *both, "--kernel", "mv", "--dtype", "float32", rows=True)
    assert {(row["backend"], row["verdict"]) for row in ran.rows} == {("doubler", "pass"), ("cpu:numpy", "skip")}
    ran = phi("bench", "mv", "--backend", "doubler.py", "--seconds", 0.01, rows=True)
    assert ran.code == 0 and "doubler (untuned)" in ran.out and list(ran.rows[0]["shapes"]) == ["v"]


def test_list_shows_suites_unspecified_dtypes_and_json(phi, doubling, tmp_path):
    backend = ("--backend", doubling("double"))
    out = phi("list", *backend).out
    assert "f32 (untuned)" in out and "transformer" in out
    assert "doubler: uint16 is registered but not specified, and so not checked, for double" in out
    assert "default -1" in phi("list", "--kernel", "add", *backend).out
    assert phi("list", *backend, "--json", "k.json").code == 0
    kernels = {each["name"]: each for each in json.loads((tmp_path / "k.json").read_text())["kernels"]}
    assert kernels.keys() == {*built_in_signatures(), "double"}
    listed = [kernels["add"][key] for key in ("inputs", "attrs", "outputs")]
    assert listed == [["x", "y"], ["axis"], ["out"]] and {"core", "resnet"} < set(kernels["add"]["suites"])
