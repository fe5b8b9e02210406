import contextlib
import shlex
import sys
from pathlib import Path

import pytest

from phi_run.backends.discovery import load_backend
from phi_run.backends.errors import UsageError
from phi_run.conformance.execute.loading import check_backend, describe, specs_for
from phi_run.conformance.inputs.suite import Signatures, written_cases
from phi_run.runner.cli.starter import write_kernel_starter


@pytest.fixture(autouse=True)
def in_scratch(tmp_path):
    # A backend that an earlier test loaded has left its folder on the path.
    sys.path[:] = [each for each in sys.path if not Path(each).is_relative_to(tmp_path.parent)]
    with contextlib.chdir(tmp_path):
        yield


def test_the_starter_passes_as_written_and_fails_once_its_backend_is_wrong(phi, tmp_path):
    made = phi("new", "kernel", "squash")
    words = shlex.split(made.out.partition("phi-run ")[2])
    ran = phi(*words, "--jobs", 1, rows=True)
    passed = {(row["kernel"], row["case"]) for row in ran.rows if row["verdict"] == "pass"}
    assert ran.code == 0 and {("squash", "three-points"), ("squash_grad", "three-points")} < passed
    source = tmp_path / "squash.py"
    source.write_text(source.read_text().replace("np.tanh(alpha * x,", "np.tanh(x,"))
    assert phi(*words, "--case", "three-points").code == 1


@pytest.mark.parametrize("name", ["tanh", "kernel", "forward", "np", "float", "lambda", "null", "Mix2", "mine_grad"])
def test_a_name_may_be_one_that_python_yaml_or_the_starter_uses(name):
    source, _, _ = write_kernel_starter(name)
    backend = load_backend(str(source))
    specs = specs_for(backend)
    check_backend(backend, specs)
    added = describe(backend, specs).signatures
    forward = name.removesuffix("_grad")
    assert {each.name for each in added} == {forward, f"{forward}_grad"}
    assert all(written_cases(each, Signatures(added)) for each in added)


@pytest.mark.parametrize("name", ["", "bias-gelu", "2x", "a/b", "../up", "a b", "_grad", "mine_", "gélu", "mine.cc"])
def test_a_bad_name_is_refused(name, tmp_path):
    with pytest.raises(UsageError, match="a kernel's name is a letter"):
        write_kernel_starter(name)
    assert not any(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["select", "scipy"])
def test_a_name_that_would_hide_a_module_is_refused(name):
    with pytest.raises(UsageError, match=f"would hide the Python module {name}"):
        write_kernel_starter(name)


@pytest.mark.parametrize("file", ["kept.py", "kept.yaml"])
def test_nothing_is_written_if_either_file_exists(file, write, tmp_path):
    kept = write(file, "precious")
    with pytest.raises(UsageError, match=f"{file} exists"):
        write_kernel_starter("kept")
    assert list(tmp_path.iterdir()) == [kept] and kept.read_text() == "precious"


@pytest.mark.parametrize("kind", ["reduction", "rowwise", "product"])
def test_each_kind_starts_out_right(phi, tmp_path, monkeypatch, kind, sweep):
    monkeypatch.chdir(tmp_path)
    source, _, _ = write_kernel_starter("mine", kind)
    ran = phi("check", "--backend", tmp_path / source, "--jobs", 1, *["--shard", "1/5"] * (not sweep))
    assert ran.code == 0, ran.out + ran.err


HEADER = """
// void Commented(const Context& dev_ctx);
template <typename T, typename Context>
void BlendRowsKernel(const Context& dev_ctx, const DenseTensor& x, const paddle::optional<DenseTensor>& bias,
                     const std::vector<const DenseTensor*>& more, float lambda, const IntArray& dims,
                     const std::string& mode UNUSED, DenseTensor* out, std::vector<DenseTensor*> rest);
template <typename T, typename Context>
void OtherKernel(const Context& dev_ctx, const SelectedRows& x, DenseTensor* out);
"""


def test_a_header_gives_the_signature(phi, tmp_path, monkeypatch, write):
    monkeypatch.chdir(tmp_path)
    header = write("blend_kernel.h", HEADER)
    source, _, _ = write_kernel_starter("blend_rows", header=header)
    assert "(ctx, x, bias, more, lambda_, dims, mode)" in source.read_text()
    ran = phi("check", "--backend", tmp_path / source, "--jobs", 1, "--case", "shape*")
    assert ran.code == 0, ran.out + ran.err
    for name, words in (("other", "x is of type SelectedRows"), ("blend_row", "did you mean 'blend_rows'")):
        with pytest.raises(UsageError, match=words):
            write_kernel_starter(name, header=header)
