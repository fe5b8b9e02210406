"""A new backend file, from the signatures."""

import inspect
import json
import re
import textwrap
from collections.abc import Sequence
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

_WIDTH = 112


def write_python_starter(name: str, globs: Sequence[str], suites: Sequence[str]) -> Path:
    signatures = _chosen(globs, suites)
    return _write(_path(name, ".py"), signatures=signatures, docstring=_docstring, dtypes=_dtypes, quoted=json.dumps)


def _docstring(signature: Signature) -> str:
    attrs = f" Attributes: {listing.attrs_text(signature)}." * bool(signature.attrs)
    takes = f"Takes {listing.inputs_text(signature) or 'no tensor'}.{attrs} Returns {listing.outputs_text(signature)}."
    text = f"{inspect.cleandoc(signature.summary)}\n\n{textwrap.fill(takes, _WIDTH)}"
    return text.replace("\\", "\\\\").replace('"""', '\\"""')


def _dtypes(signature: Signature) -> list[str]:
    return [dtype for dtype in ("float32", "float64") if dtype in signature.dtypes] or list(signature.dtypes)


def write_cc_starter(name: str, globs: Sequence[str], suites: Sequence[str]) -> Path:
    from ...backends.phi.declaration import declare

    if not globs and not suites:
        raise UsageError("a C++ backend starts from a kernel; name one, as in --kernel mv_grad")
    path, signatures = _path(name, ".cc"), _chosen(globs, suites)
    load_backend("phi")
    return _write(path, declarations=list(map(declare, signatures)), kernel_dtype=DtypeRule.KERNEL)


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


def _write(path: Path, **fields: Any) -> Path:
    template = Path(__file__).with_name(f"starter{path.suffix}.jinja").read_text(encoding="utf-8")
    text = jinja2.Template(template, trim_blocks=True, keep_trailing_newline=True).render(name=path.stem, **fields)
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    except OSError as error:
        raise UsageError(f"cannot write {path}: {error.strerror}") from None
    return path
