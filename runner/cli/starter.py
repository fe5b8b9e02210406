"""A new backend file, from the signatures."""

import json
import re
from pathlib import Path

import jinja2

from ...backends.errors import UsageError
from ...conformance.inputs.suite import built_in_signatures
from ...reports import listing


def write_starter(name: str) -> Path:
    path = Path(name.removesuffix(".py") + ".py")
    if not re.fullmatch(r"\w[\w.-]*", path.stem):
        raise UsageError(f"a backend's name has letters, digits, '_', '-' and '.', not {name!r}")
    template = Path(__file__).with_name("starter.py.jinja").read_text(encoding="utf-8")
    text = jinja2.Template(template, trim_blocks=True, keep_trailing_newline=True).render(
        name=path.stem, signatures=built_in_signatures(), listing=listing, quoted=json.dumps
    )
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    except OSError as error:
        raise UsageError(f"cannot write {path}: {error.strerror}") from None
    return path
