"""Starter files: a backend, from the signatures, or a kernel with its specification."""

import inspect
import json
import keyword
import os
import re
import sys
import textwrap
from collections.abc import Sequence
from importlib.machinery import PathFinder
from pathlib import Path
from typing import Any

import jinja2

from ...backends.discovery import load_backend
from ...backends.errors import UsageError
from ...backends.prototype import DtypeRule
from ...conformance.inputs.scope import Scope, read_suite
from ...conformance.inputs.suite import built_in_signatures
from ...conformance.spec.signature import Signature
from ...reports import listing
from .header import from_header
from .placeholders import PLACEHOLDERS

_WIDTH = 112
#: The names that a kernel's starter uses beside its imports, which its reference must not hide.
_USED = (
    "Backend",
    "CASES",
    "Path",
    "backend",
    "backward",
    "forward",
    "np",
    "bool",
    "float",
    "int",
    "list",
    "str",
    "tuple",
)


def write_python_starter(name: str, globs: Sequence[str], suites: Sequence[str]) -> Path:
    signatures = _chosen(globs, suites)
    fields = {"signatures": signatures, "docstring": _docstring, "dtypes": _dtypes, "quoted": json.dumps}
    return _write(_path(name, ".py"), "starter.py", **fields)


def _docstring(signature: Signature) -> str:
    attrs = f" Attributes: {listing.attrs_text(signature)}." * bool(signature.attrs)
    takes = f"Takes {listing.inputs_text(signature) or 'no tensor'}.{attrs} Returns {listing.outputs_text(signature)}."
    text = f"{inspect.cleandoc(signature.summary)}\n\n{textwrap.fill(takes, _WIDTH)}"
    return text.replace("\\", "\\\\").replace('"""', '\\"""')


def _dtypes(signature: Signature) -> list[str]:
    return [dtype for dtype in ("float32", "float64") if dtype in signature.dtypes] or list(signature.dtypes)


def write_cc_starter(name: str, globs: Sequence[str], suites: Sequence[str], suffix: str = ".cc") -> Path:
    from ...backends.phi.declaration import declare

    if not globs and not suites:
        raise UsageError("a C++ backend starts from a kernel; name one, as in --kernel mv_grad")
    path, signatures = _path(name, suffix), _chosen(globs, suites)
    load_backend("phi")
    fields = {"kernel_dtype": DtypeRule.KERNEL, "suffix": suffix, "device": "GPU" if suffix == ".cu" else "CPU"}
    return _write(path, "starter.cc", declarations=list(map(declare, signatures)), **fields)


def write_cuda_starters(name: str) -> list[Path]:
    """Two backends that work: a PHI kernel, and a plain CUDA file with the Python that calls it."""
    phi = _path(name, ".cu")
    plain, caller = (phi.with_name(f"{phi.stem}_plain{suffix}") for suffix in (".cu", ".py"))
    for path in filter(os.path.lexists, (phi, plain, caller)):
        raise UsageError(f"{path} exists, and is never overwritten; move it, or choose another name")
    _write(plain, "starter.cu", phi=False)
    return [_write(phi, "starter.cu", phi=True), _write(caller, "starter.cu.py")]


def write_kernel_starter(name: str, kind: str = "pointwise", header: Path | None = None) -> tuple[Path, Path, str]:
    """The source, its cases, and the command that checks them. NAME_grad starts the same pair as NAME."""
    name = name.removesuffix(".py")
    forward = name if header else name.removesuffix("_grad")
    if not re.fullmatch(r"[A-Za-z](\w*[A-Za-z0-9])?", forward, re.ASCII):
        raise UsageError(
            f"a kernel's name is a letter, then letters, digits and inner '_', as in bias_gelu; not {name!r}"
        )
    # The file's folder goes first on the path when it is loaded.
    elsewhere = [each for each in sys.path if Path(each).resolve() != Path.cwd()]
    if name in sys.stdlib_module_names or PathFinder.find_spec(name, elsewhere):
        raise UsageError(f"{name}.py would hide the Python module {name}; choose another name, such as my_{name}")
    source, cases = Path(f"{name}.py"), Path(f"{name}.yaml")
    for path in filter(os.path.lexists, (source, cases)):
        raise UsageError(f"{path} exists, and is never overwritten; move it, or choose another name")
    like = from_header(header, name) if header else PLACEHOLDERS[kind]
    taken = keyword.iskeyword(forward) or forward in (*_USED, *like.imports.split(", "))
    kernels = [forward, f"{forward}_grad"] if like.gradient else [forward]
    command = f"phi-run check --backend {source} --kernel {','.join(kernels)}"
    _write(source, "starter.kernel.py", like=like, kernels=kernels, function=forward + "_" * taken, command=command)
    return source, _write(cases, "starter.kernel.yaml", like=like, kernels=kernels), command


def _chosen(globs: Sequence[str], suites: Sequence[str]) -> list[Signature]:
    """By default, the suite core."""
    signatures = built_in_signatures()
    scope = Scope(signatures, globs, [read_suite(text, signatures) for text in suites])
    return [signatures[name] for name in scope.kernels(signatures, built_in=True)]


def _path(name: str, suffix: str) -> Path:
    path = Path(name.removesuffix(suffix) + suffix)
    if not re.fullmatch(r"\w[\w.-]*", path.stem):
        raise UsageError(f"a backend's name has letters, digits, '_', '-' and '.', not {name!r}")
    return path


def _write(path: Path, starter: str, **fields: Any) -> Path:
    template = Path(__file__).with_name(f"{starter}.jinja").read_text(encoding="utf-8")
    text = jinja2.Template(template, trim_blocks=True, keep_trailing_newline=True).render(name=path.stem, **fields)
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    except OSError as error:
        raise UsageError(f"cannot write {path}: {error.strerror}") from None
    return path
