import json

import numpy as np
import pytest

from phi_run.backends import Device
from phi_run.backends.dtypes import DTYPES, dtype_name
from phi_run.backends.errors import UsageError
from phi_run.conformance.files.case import CannotHold, Case, DoesNotFit, Generated
from phi_run.conformance.files.casefile import case_files, read_cases
from phi_run.conformance.files.casting import cast
from phi_run.conformance.inputs.arguments import Binder
from phi_run.conformance.inputs.suite import built_in_signatures
from phi_run.conformance.kernels import SPECS
from phi_run.conformance.numerics import limits

CLEAN = "kernel: add\ncases:\n  - name: a\n    inputs: {x: [1.5, 2], y: [3, 4]}\n"


@pytest.fixture
def read(write):
    return lambda content: read_cases(write("case.yaml", content), built_in_signatures())


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("1e-5", 1e-05),
        ("1.0e5", 100000.0),
        ("-.5", -0.5),
        ("+3.", 3),
        ("010", 10),
        ("1_000", 1000),
        ("1.5D+02", 150),
        ("inf", np.inf),
        ("-.inf", -np.inf),
        ("-Infinity", -np.inf),
        ("nan", np.nan),
        (".NaN", np.nan),
        ("'2.5'", 2.5),
        ("1.5-2j", 1.5 - 2j),
        ("-2j", -2j),
        ("(1e-3+1e3j)", 0.001 + 1000j),
        ("1 + 2j", 1 + 2j),
        ("true", 1),
        ("9007199254740993", 2**53 + 1),
    ],
)
def test_numbers_as_people_write_them(read, text, value):
    got = read(CLEAN.replace("1.5", text))[0].inputs["x"].tensor[0].item()
    assert got == value or (got != got and value != value)


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        f"---\n{CLEAN}...\n---\n",
        json.dumps({"kernel": "add", "cases": [{"name": "a", "inputs": {"x": [1.5, 2], "y": [3, 4]}}]}, indent="\t"),
        "x-in: &in {x: [9], y: [3, 4]}\nkernel: add\ncases:\n  - {name: a, inputs: {<<: *in, x: [1.5, 2]}}",
    ],
)
def test_files_as_people_save_them(read, content):
    [case] = read(content)
    assert (case.name, case.inputs["x"].tensor.tolist(), case.inputs["y"].tensor.tolist()) == ("a", [1.5, 2], [3, 4])


@pytest.mark.parametrize("name", ["010", "1e5", "no", "1:3", "null-ish"])
def test_a_name_stays_as_typed(read, name):
    assert read(CLEAN.replace("name: a", f"name: {name}"))[0].name == name


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("1.5", "1:3", "case.yaml:4: x[0] is '1:3'"),
        ("1.5", "null", "x[0] is null"),
        ("1.5", "1e999", "x[0] is '1e999'"),
        ("1.5", "[1]", "ragged"),
        ("y:", "x:", "the key `x` is repeated"),
        ("y:", "yy:", "did you mean 'y'"),
        ("inputs", "input", "case.yaml:4: unknown key 'input'; did you mean 'inputs'"),
        ("add", "add_gad", "case.yaml:1: unknown kernel 'add_gad'; did you mean 'add_grad'"),
        ("cases:", "dtypes: [flaot32]\ncases:", "case.yaml:2: unknown dtype 'flaot32'; did you mean 'float32'"),
        ("name: a", "name: a\n    attrs: {axis: 0.5}", "must be a whole number"),
        ("name: a", "name: a\n    expect: {error: invalid}", "did you mean 'invalid_argument'"),
        ("name: a", "name: a\n  - name: a", "also used on line 3"),
        ("[3, 4]", "{shape: [3], data: [1]}", "needs 3 values"),
        ("[3, 4]", "{shape: [-1]}", "0 or more"),
        ("[3, 4]", "{file: absent.npy}", "there is no file"),
        ("[3, 4]", "y.npy", "{file: y.npy}"),
        ("[3, 4]", "!!python/object/apply:os.getpid []", "is not allowed"),
        ("[3, 4]", "&a [*a]", "no finished anchor"),
        ("[3, 4]", "[" * 100_000, "the limit is 64 levels"),
        ("    inputs", "\tinputs", "case.yaml:4: not valid YAML"),
        (CLEAN, "", "has no cases"),
        (CLEAN, "- 1", "a mapping of `kernel` and `cases`"),
    ],
    ids=lambda text: text[:20],
)
def test_a_bad_file_gets_its_line_and_cause(read, old, new, words):
    with pytest.raises(UsageError) as refusal:
        read(CLEAN.replace(old, new))
    assert words in str(refusal.value)


def test_an_alias_bomb_is_refused(read):
    levels = "".join(f"x-{n + 1}: &a{n + 1} [{', '.join([f'*a{n}'] * 10)}]\n" for n in range(12))
    with pytest.raises(UsageError, match="aliases expand too far"):
        read(f"x-0: &a0 [1]\n{levels}{CLEAN}")


def test_a_huge_file_is_refused_unread(tmp_path):
    with (tmp_path / "big.yaml").open("wb") as file:
        file.truncate(limits.TEXT_FILE_BYTES + 1)
    with pytest.raises(UsageError, match="the limit is 64 MiB"):
        read_cases(tmp_path / "big.yaml", {})


def test_a_huge_tensor_is_refused_and_one_past_free_memory_does_not_fit(monkeypatch):
    def bind(**shapes):
        Binder(SPECS["add"], Case("add", "a", {k: Generated(v) for k, v in shapes.items()}), "float32", 0).first()

    with pytest.raises(UsageError, match="the limit is 64 GiB"):
        bind(x=(10**6, 1), y=(1, 10**6))
    monkeypatch.setattr("phi_run.conformance.inputs.footprint.free_bytes", lambda: 1 << 30)
    with pytest.raises(DoesNotFit, match="1 GiB is free"):
        bind(x=(1 << 30,), y=(1,))


def test_a_device_that_copies_needs_room_for_its_copies(monkeypatch):
    case = Case("add_grad", "a", {"dout": Generated((1 << 27,), fill=0), "y": Generated((1,))}, outputs=("dy",))
    monkeypatch.setattr("phi_run.conformance.inputs.footprint.free_bytes", lambda: 1 << 30)
    assert Binder(SPECS["add_grad"], case, "float32", 0).first().values["dout"].nbytes == 1 << 29
    with pytest.raises(DoesNotFit, match=r"needs 1\.875 GiB"):
        Binder(SPECS["add_grad"], case, "float32", 0, device=Device()).first()


@pytest.mark.parametrize(
    ("value", "dtype"),
    [
        (1000000000000.0, "float16"),
        (0.5, "int8"),
        (300, "int8"),
        (-1, "uint8"),
        (2, "bool"),
        (1j, "float32"),
        (np.nan, "int32"),
        (2.0**63, "int64"),
        (
            1000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000j,
            "complex64",
        ),
        (1e39, "bfloat16"),
    ],
)
def test_a_value_that_the_dtype_cannot_hold(value, dtype):
    with pytest.raises(CannotHold, match=rf"{dtype} cannot hold x\[1\]"):
        cast(np.array([0, value]), DTYPES[dtype], "x")


def test_dtype_names():
    spellings = {"fp32": "float32", "FP16": "float16", "bf16": "bfloat16", "double": "float64", np.int8: "int8"}
    assert {spelling: dtype_name(spelling) for spelling in spellings} == spellings


@pytest.mark.parametrize("name", ["a 👩‍💻", r"a \ud83d\udc69"])
def test_json_escapes_give_the_name_that_was_dumped(write, name):
    path = write("case.json", json.dumps({"kernel": "add", "cases": [{"name": name}]}))
    assert read_cases(path, built_in_signatures())[0].name == name


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (CLEAN.replace("kernel: ", "kernel:\u00a0"), "line 1 has a no-break space"),
        (f"```yaml\n{CLEAN}```\n", "line 1 is a Markdown fence"),
        (CLEAN.replace("- name", "-\tname"), "case.yaml:3: .* a tab in column 4; use spaces"),
        (CLEAN.replace("    ", "\t").encode("utf-16"), "case.yaml:4: .* a tab in column 1; use spaces"),
        ('{\n\t"kernel": "add"\n\t"cases": []}', r"expected ',' or '}' [^;]*$"),
        ('// mine\n{\n "kernel": "add"\n}', "line 1 is a // comment"),
        (f"// mine\n{CLEAN}", "line 1 is a // comment"),
    ],
)
def test_pasted_text_is_named(read, content, cause):
    with pytest.raises(UsageError, match=cause):
        read(content)


def test_linked_folders_are_followed_once_and_loops_end(tmp_path, write):
    for name in ("cases/real/a.yaml", "elsewhere/b.yaml", "above.yaml"):
        write(name, CLEAN)
    links = {"cases/alias": "real", "cases/linked": "../elsewhere", "cases/up": "..", "elsewhere/back": "../cases"}
    for name, target in links.items():
        (tmp_path / name).symlink_to(target)
    assert case_files([tmp_path / "cases"]) == [tmp_path / "cases/linked/b.yaml", tmp_path / "cases/real/a.yaml"]


@pytest.mark.parametrize(("name", "target"), [("more", "gone"), ("b.yaml", "gone.yaml"), ("itself", "itself")])
def test_a_broken_link_among_cases_is_refused(tmp_path, write, name, target):
    write("a.yaml", CLEAN)
    (tmp_path / name).symlink_to(target)
    with pytest.raises(UsageError, match=f"{name}: the link to {target} is broken"):
        case_files([tmp_path])
