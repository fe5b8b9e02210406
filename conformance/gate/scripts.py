"""The `script` and `reach` of a known failure: a program that shows the defect, and the API that it takes."""

import re
from pathlib import Path

from ...backends.errors import UsageError, unknown
from ..files.yamlfile import Fields
from ..judge.records import KnownFailure
from ..numerics.limits import read_limited

REACHES = {
    "public": "The public API reaches it.",
    "private": "Only a private Python API reaches it.",
    "c++": "Only a C++ caller reaches it.",
}
_HEADING = re.compile(r"^(?:#|//) %% (\S+)[ \t]*\n", re.MULTILINE)


def read_reach(fields: Fields) -> str:
    reach = fields.text("reach")
    if "reach" in fields and reach not in REACHES:
        fields.refuse("reach", f"`reach` is one of {', '.join(REACHES)}")
    return reach


def sections(path: Path) -> dict[str, str]:
    """The file's programs by name. Each is what precedes the first `# %% NAME` line, then its own section."""
    text = read_limited(path).decode("utf-8-sig", "replace").replace("\r\n", "\n")
    preamble, *rest = _HEADING.split(text)
    names, bodies = rest[::2], rest[1::2]
    if repeated := [name for name in names if names.count(name) > 1]:
        raise UsageError(f"{path}: two sections are named {repeated[0]}")
    programs = {name: f"{preamble}{body}".strip() + "\n" for name, body in zip(names, bodies, strict=True)}
    return programs or {"": text}


def script_of(entry: KnownFailure, folder: Path) -> str:
    """The text of the entry's script. `folder` holds its list."""
    file, _, name = entry.script.partition("#")
    # A list from elsewhere must not get any file that the user can read printed into a log.
    if not (folder / file).resolve().is_relative_to(folder.resolve()):
        raise UsageError(f"{entry.where}: the script {file} must lie in the list's folder, or below it")
    try:
        programs = sections(folder / file)
    except UsageError as error:
        raise UsageError(f"{entry.where}: {error}") from None
    if not name and name not in programs:
        raise UsageError(f"{entry.where}: {file} has sections; name one, as in {file}#{next(iter(programs))}")
    if name not in programs:
        raise UsageError(f"{entry.where}: {file}: {unknown('section', name, programs)}")
    return programs[name]
