import pytest

from phi_run.backends.errors import UsageError
from phi_run.conformance.gate.known.update import known_failures_text
from phi_run.conformance.gate.knownfile import read_known_failures, with_warnings
from phi_run.conformance.judge.records import Environment, KnownFailure, Result, Run, Selected, Verdict


@pytest.mark.parametrize("key", ["kernel", "case", "dtype", "backend"])
@pytest.mark.parametrize("blank", ['""', "", "null", "~", "#123", "' '"])
def test_a_blank_glob_is_refused(write, key, blank):
    with pytest.raises(UsageError, match=rf"known\.yaml:2: `{key}` is blank"):
        read_known_failures(write("known.yaml", f"- reason: why\n  {key}: {blank}\n"))


def test_a_misspelt_kernel_is_a_warning_in_every_report(command, write, tmp_path, capsys):
    write("known.yaml", "- {kernel: mv_gard}\n- {kernel: add}")
    write("c.yaml", "{kernel: mv, dtypes: [float32], cases: [{name: a}]}")
    assert command("check c.yaml --known-failures known.yaml --json r.json --junit r.xml") == 0
    assert command("report r.json --html r.html --markdown r.md") == 0
    assert command("report r.json --known-failures known.yaml") == 0
    assert command("fuzz mv --cases 1 --dtype float32 --known-failures known.yaml") == 0
    assert capsys.readouterr().out.count("unknown kernel 'mv_gard'; did you mean 'mv_grad'?") == 4
    for report in tmp_path.glob("r.*"):
        assert report.read_text().count("this known failure has no effect") == 1


def test_entries_for_other_backends_and_own_kernels_get_no_warning():
    entries = [KnownFailure("theirs", backend="other"), KnownFailure("fused*"), KnownFailure("fusde", backend="m*")]
    [warning] = with_warnings(Environment(devices={"mine": "host"}), entries, ["mv", "fused"]).warnings
    assert "'fusde'; did you mean 'fused'" in warning


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            "# Ours\n- case: fixed\n  reason: gone\n# See the driver\n- {case: still}  # since May",
            "# Ours\n# See the driver\n- {case: still}  # since May\n",
        ),
        ("# Ours\n[{case: fixed}, {case: still}]", "# Ours\n- {case: still}\n"),
    ],
)
def test_a_list_updated_in_place_keeps_its_comments_and_live_entries(write, before, after):
    path = write("known.yaml", before)
    verdicts = {"fixed": Verdict.PASS, "still": Verdict.XFAIL, "new": Verdict.FAIL}
    rows = tuple(Result("mv", case, "mine", "float32", verdict) for case, verdict in verdicts.items())
    selected = (Selected("mine", {"mv": "float32"}, {}),)
    text = known_failures_text(
        Run(Environment(known_failures=read_known_failures(path), selected=selected), rows), path
    )
    assert text == after + "- {kernel: mv, case: new, dtype: float32, backend: mine, cause: error}\n"


def test_check_updates_a_list_in_place(command, write, mv_backend, mv_cases):
    path = write("known.yaml", "# Ours\n- {kernel: add}\n")
    line = f"check {mv_cases(2)} --backend {mv_backend('out += 1')} --known-failures known.yaml"
    assert (command(f"{line} --write-known-failures known.yaml"), command(line)) == (1, 0)
    assert path.read_text().startswith("# Ours\n- {kernel: add}\n- {kernel: mv, case: rows-2, ")


def test_an_entry_may_list_several_globs(command, write, mv_backend, mv_cases, capsys):
    line = f"check {mv_cases(2, 3, 4)} --backend {mv_backend('out += 1')} --known-failures known.yaml --json r.json"
    write("known.yaml", "- {kernel: [mv, mv_gard], case: [rows-2, '*-3'], dtype: [fp32, int*]}")
    assert command(line) == 1 and "unknown kernel 'mv_gard'" in capsys.readouterr().out
    write("known.yaml", "- {kernel: [mv, add], case: [rows-2, '*-[34]'], dtype: [fp32, int*]}")
    assert (command(line), command("report r.json")) == (0, 0)


@pytest.mark.parametrize(("globs", "words"), [("[]", "is blank"), ("[a, '']", "is blank"), ("[010]", "quote any")])
def test_a_list_of_globs_that_may_not_mean_what_it_says_is_refused(write, globs, words):
    with pytest.raises(UsageError, match=words):
        read_known_failures(write("known.yaml", f"- case: {globs}\n"))


@pytest.mark.parametrize(
    ("entry", "code"),
    [("unless: rows-3", 1), ("unless: [rows-9, x*]", 0), ("cause: values", 0), ("cause: crash", 1)],
)
def test_a_narrowed_entry_covers_no_other_failure(command, write, mv_backend, mv_cases, entry, code):
    write("known.yaml", f"- {{kernel: mv, {entry}}}")
    line = f"check {mv_cases(2, 3)} --backend {mv_backend('out += 1')} --known-failures known.yaml --json r.json"
    assert (command(line), command("report r.json")) == (code, code)


def test_an_entry_with_a_cause_goes_stale_too(command, write, mv_backend, mv_cases, capsys):
    write("known.yaml", "- {kernel: mv, cause: values}")
    assert command(f"check {mv_cases(2)} --backend {mv_backend('pass')} --known-failures known.yaml") == 1
    assert "stale" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("entry", "words"),
    [
        ("cause: value", "one of values"),
        ("cause: ''", "one of"),
        ("cause: crash, skip: true", "skip"),
        ("unless: ''", "blank"),
    ],
)
def test_a_narrowing_that_means_nothing_is_refused(write, entry, words):
    with pytest.raises(UsageError, match=words):
        read_known_failures(write("known.yaml", f"- {{{entry}}}"))
