"""YAML, or JSON, as plain values that know their line.

PyYAML only parses here. Its own constructor reads 1e-5 as text, 010 as 8 and 1:3 as 63, lets a repeated key win
silently, and puts no limit on aliases. ruamel.yaml has YAML 1.2's numbers, but takes 20 times as long to keep lines.
"""

import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NoReturn

import yaml

from ...backends.errors import UsageError, unknown
from ..numerics.limits import ALIASED_VALUES, NESTING, read_limited

_INTEGER = re.compile(r"[-+]?\d+(_\d+)*", re.ASCII)
_UNSIGNED = r"((\d+(_\d+)*\.?\d*|\.\d+)([ed][-+]?\d+)?|\.?inf(inity)?|\.?nan)"
_REAL = re.compile(rf"[-+]?{_UNSIGNED}", re.ASCII | re.IGNORECASE)
_COMPLEX = re.compile(rf"\(?([-+]?{_UNSIGNED} ?(?=[-+]))?([-+] ?)?{_UNSIGNED}j\)?", re.ASCII | re.IGNORECASE)
_WORDS = {"": None, "~": None, "null": None, "true": True, "false": False}
_SWITCHES = {"yes": True, "on": True, "no": False, "off": False}
_PLAIN_TAGS = {f"tag:yaml.org,2002:{kind}" for kind in ("str", "int", "float", "bool", "null", "seq", "map")}
_LONGEST_NUMBER = 400
# JSON's escape for a character past U+FFFF, which YAML refuses. An escaped backslash is matched to pass over it.
_SURROGATE_PAIR = re.compile(rb"\\\\|(\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2})", re.IGNORECASE)
_SUSPECTS = {
    r"\xa0": "has a no-break space; use a plain one",
    r"^ *```": "is a Markdown fence; remove it",
    r"^\s*//": "is a // comment; start comments with #",
}
_TOO_DEEP = f"nested too deeply; the limit is {NESTING} levels"


def number(text: str) -> int | float | complex | None:
    """A decimal number as people write it, or None. A finite number too large for float64 is None as well."""
    if len(text) > _LONGEST_NUMBER:
        return None
    if _INTEGER.fullmatch(text):
        return int(text)
    real = _REAL.fullmatch(text)
    if not real and not _COMPLEX.fullmatch(text):
        return None
    spelled = text.lower().replace(".inf", "inf").replace(".nan", "nan").replace("d", "e").replace(" ", "")
    try:
        value = float(spelled) if real else complex(spelled)
    except ValueError:
        return None
    return None if float("inf") in (abs(value.real), abs(value.imag)) and "inf" not in spelled else value


class Items(list):
    line = 0


class Fields(dict):
    """A mapping, and the typed reading of its values. Each refusal names the file and the line."""

    def __init__(self, path: Path | str, line: int) -> None:
        self.path, self.line = path, line
        self.lines: dict[str, int] = {}
        self.texts: dict[str, str] = {}

    def refuse(self, key: str | None, cause: str) -> NoReturn:
        raise UsageError(f"{self.path}:{self.lines.get(key or '', self.line)}: {cause}") from None

    def only(self, known: Iterable[str], what: str = "key") -> None:
        known = list(known)
        for key in self:
            if key not in known:
                self.refuse(key, unknown(what, key, known))

    def need(self, *keys: str) -> None:
        for key in keys:
            if self.get(key) is None:
                self.refuse(key, f"`{key}` is missing")

    def text(self, key: str, default: str = "") -> str:
        """A scalar as it was typed, so that a name such as 010 or 1e5 stays itself."""
        if isinstance(self.get(key), list | dict):
            self.refuse(key, f"`{key}` must be text; quote it if it starts with [ or {{")
        return self.texts.get(key) or default

    def names(self, key: str) -> list[str] | None:
        """A list of names; one name may stand bare."""
        value = self.get(key)
        if not isinstance(value, list):
            return None if value is None else [self.text(key)]
        if any(item is None or isinstance(item, list | dict) for item in value):
            self.refuse(key, f"`{key}` must be a list of names")
        return [str(item) for item in value]

    def switch(self, key: str) -> bool:
        value = self.get(key) or False
        value = _SWITCHES.get(value.lower()) if isinstance(value, str) else value
        if not isinstance(value, bool):
            self.refuse(key, f"`{key}` must be true or false")
        return value

    def amount(self, key: str, whole: bool = False, most: float = float("inf")) -> Any:
        value = self.get(key)
        if value is None:
            return None
        value = number(value) if isinstance(value, str) else value
        if type(value) not in (int, float) or not 0 <= value <= most or (whole and value % 1):  # type: ignore
            reach = "0 or more" if most == float("inf") else f"from 0 to {most}"
            self.refuse(key, f"`{key}` must be a {'whole ' if whole else ''}number, {reach}, not {self[key]!r}")
        return int(value) if whole else value  # type: ignore

    def fields(self, key: str) -> "Fields":
        value = self.get(key)
        if value is not None and not isinstance(value, Fields):
            self.refuse(key, f"`{key}` must be a mapping of `name: value` pairs")
        return Fields(self.path, self.line) if value is None else value


def read_documents(path: Path) -> list[Any]:
    data = read_limited(path)
    if path.suffix.lower() == ".json":
        data = _SURROGATE_PAIR.sub(lambda m: json.loads(b'"%s"' % m[1]).encode() if m[1] else m[0], data)
    return parse_documents(data, path)


def parse_documents(data: bytes | str, path: Path | str) -> list[Any]:
    try:
        builder = _Builder(yaml.parse(data, yaml.CSafeLoader), path)
        documents = [builder.node(event, 0)[0] for event in builder.events if isinstance(event, yaml.NodeEvent)]
    except yaml.MarkedYAMLError as error:
        line, cause = _syntax_error(error, data)
        raise UsageError(f"{path}:{line}: {cause}") from None
    except yaml.reader.ReaderError as error:
        line = data.count(b"\n", 0, error.position) + 1 if isinstance(data, bytes) else 1
        raise UsageError(f"{path}:{line}: not UTF-8 text: {error.reason}") from None
    return [document for document in documents if document is not None]


def _syntax_error(error: yaml.MarkedYAMLError, data: bytes | str) -> tuple[int, str]:
    """The line and the likely cause. That may be a line or two before, where the parser often still accepts it."""
    at, column = (error.problem_mark.line, error.problem_mark.column) if error.problem_mark else (0, 0)
    text = data if isinstance(data, str) else data.decode(json.detect_encoding(data), "replace")
    lines = [*re.split("\r\n|[\r\n\x85\u2028\u2029]", text, maxsplit=at + 1), ""]
    # libyaml looks ahead, and can reach a limit of its own before ours is checked.
    if "nesting depth" in str(error.problem):
        return at + 1, _TOO_DEEP
    if at < len(lines) and lines[at][column : column + 1] == "\t":
        return at + 1, f"not valid YAML: there is a tab in column {column + 1}; use spaces, not tabs"
    opened = f" ({error.context} from line {error.context_mark.line + 1})" if error.context_mark else ""
    suspects = (
        f"; line {number} {cause}"
        for number, line in reversed(list(enumerate(lines, 1))[max(at - 2, 0) : at + 1])
        for pattern, cause in _SUSPECTS.items()
        if re.search(pattern, line)
    )
    return at + 1, f"not valid YAML: {error.problem}{opened}{next(suspects, '')}"


class _Builder:
    def __init__(self, events: Iterator[yaml.Event], path: Path | str) -> None:
        self.events, self._path = events, path
        self._anchors: dict[str, tuple[Any, str | None, int, int]] = {}
        self._values = self._aliased = self._deepest = 0

    def _refuse(self, event: Any, cause: str) -> NoReturn:
        raise UsageError(f"{self._path}:{event.start_mark.line + 1}: {cause}")

    def node(self, event: Any, depth: int) -> tuple[Any, str | None]:
        """The value that starts at `event` and, for a scalar, its text."""
        if isinstance(event, yaml.AliasEvent):
            return self._alias(event, depth)
        if depth > NESTING:
            self._refuse(event, _TOO_DEEP)
        if event.tag not in (None, "!") and event.tag not in _PLAIN_TAGS:
            self._refuse(event, f"the tag {event.tag} is not allowed; only plain data is read")
        before, outer, text = self._values, self._deepest, None
        self._values, self._deepest = before + 1, depth
        if isinstance(event, yaml.ScalarEvent):
            text = value = event.value
            if not event.style and not str(event.tag).endswith(":str"):
                found = number(text)
                value = _WORDS.get(text.lower(), text) if found is None else found
        elif isinstance(event, yaml.SequenceStartEvent):
            value = Items(self.node(item, depth + 1)[0] for item in self._children())
            value.line = event.start_mark.line + 1  # type: ignore
        else:
            value = self._mapping(event, depth)
        if event.anchor:
            self._anchors[event.anchor] = (value, text, self._values - before, self._deepest - depth)
        self._deepest = max(outer, self._deepest)
        return value, text

    def _children(self) -> Iterator[Any]:
        while not isinstance(event := next(self.events), yaml.CollectionEndEvent):
            yield event

    def _alias(self, event: yaml.AliasEvent, depth: int) -> tuple[Any, str | None]:
        if event.anchor not in self._anchors:
            self._refuse(event, f"*{event.anchor} has no finished anchor before it; quote text that starts with *")
        value, text, count, height = self._anchors[event.anchor]
        self._values += count
        self._aliased += count
        self._deepest = max(self._deepest, depth + height)
        if self._aliased > ALIASED_VALUES:
            self._refuse(event, f"aliases expand too far; the limit is {ALIASED_VALUES:,} values")
        if depth + height > NESTING:
            self._refuse(event, _TOO_DEEP)
        return value, text

    def _mapping(self, start: Any, depth: int) -> Fields:
        fields, merged = Fields(self._path, start.start_mark.line + 1), []
        for event in self._children():
            key = self.node(event, depth + 1)[1]
            if key is None:
                self._refuse(event, "a key must be text")
            if key in fields:
                self._refuse(event, f"the key `{key}` is repeated; it is also on line {fields.lines[key]}")
            value, text = self.node(next(self.events), depth + 1)
            if key == "<<":
                merged += value if isinstance(value, list) else [value]
                if not all(isinstance(each, Fields) for each in merged):
                    self._refuse(event, "`<<` merges mappings only")
                continue
            fields[key], fields.lines[key] = value, event.start_mark.line + 1
            if text is not None:
                fields.texts[key] = text
        for other in merged:
            for key in (key for key in other if key not in fields):
                fields[key], fields.lines[key] = other[key], other.lines[key]
                if key in other.texts:
                    fields.texts[key] = other.texts[key]
        return fields
