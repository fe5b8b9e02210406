"""A new backend file, from the signatures."""

import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import jinja2

from ...backends.discovery import load_backend
from ...backends.errors import UsageError
from ...backends.prototype import DtypeRule
from ...conformance.inputs.scope import Scope
from ...conformance.inputs.suite import built_in_signatures
from ...conformance.spec.signature import Signature
from ...reports import listing


def write_python_starter(name: str, globs: Sequence[str]) -> Path:
    return _write(_path(name, ".py"), signatures=_chosen(globs), listing=listing, quoted=json.dumps)


def write_cc_starter(name: str, globs: Sequence[str]) -> Path:
    from ...backends.phi.declaration import declare

    if not globs:
        raise UsageError("a C++ backend starts from a kernel; name one, as in --kernel mv_grad")
    path, signatures = _path(name, ".cc"), _chosen(globs)
    load_backend("phi")
    return _write(path, declarations=list(map(declare, signatures)), kernel_dtype=DtypeRule.KERNEL)


def _chosen(globs: Sequence[str]) -> list[Signature]:
    """By default, the suite core."""
    signatures = built_in_signatures()
    return [signatures[name] for name in Scope(signatures, globs).kernels(signatures, built_in=True)]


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
