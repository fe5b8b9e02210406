"""A list of known failures as text, changed where it must be and nowhere else."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

import yaml

from ....backends.errors import UsageError
from ...files.yamlfile import number, parse_documents, read_documents
from ...judge.records import KnownFailure
from ..knownfile import entries_in
from .ranges import written_ranges

_KEYS = ("kernel", "case", "unless", "dtype", "backend", "when", "inputs", "cause", "output", "error", "message")
_KEYS += ("skip", "isolate", "flaky", "reason", "script", "reach")


@dataclass(frozen=True)
class Change:
    """What takes the place of an entry."""

    entries: Sequence[KnownFailure] = ()
    comment: str = ""


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True

    def represent_text(self, text: str) -> yaml.Node:
        """Our reader takes more for numbers than PyYAML does, such as 1e5."""
        return self.represent_scalar("tag:yaml.org,2002:str", str(text), None if number(text) is None else "'")


_Dumper.add_representer(str, _Dumper.represent_text)
_Dumper.add_multi_representer(str, _Dumper.represent_text)


def dumped(entries: Iterable[KnownFailure]) -> str:
    plain, every = KnownFailure(), []
    for entry in entries:
        fields = {key: getattr(entry, key) for key in _KEYS if getattr(entry, key) != getattr(plain, key)}
        if error := [*[entry.error] * (entry.error is not None), *entry.kinds]:
            fields["error"] = error if error[1:] else error[0]
        fields |= {"inputs": written_ranges(entry.inputs)} if entry.inputs else {}
        every.append({key: fields[key] for key in _KEYS if key in fields})
    return yaml.dump(every, Dumper=_Dumper, sort_keys=False, default_flow_style=None, width=10_000, allow_unicode=True)


def edited(path: Path, changes: Mapping[KnownFailure, Change], added: Sequence[KnownFailure]) -> str:
    """The file with these changes, and all its comments."""
    written = list(entries_in(read_documents(path), path))
    data = path.read_bytes()
    text = data.decode("utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig").replace("\r\n", "\n")
    lines, tokens = text.splitlines(), list(yaml.scan(text, yaml.CSafeLoader))
    comments = _comments(lines, tokens)
    aliases = {token.start_mark.line for token in tokens if isinstance(token, yaml.AliasToken)}
    wanted = [each for _, entry in written for each in changes.get(entry, Change([entry])).entries] + list(added)

    def rewritten(entry: KnownFailure, span: range) -> list[str]:
        change = changes.get(entry, Change([entry]))
        last = max((at for at in span if lines[at].strip() != comments.get(at, "")), default=span.start)
        inside = [comments[at] for at in span if at <= last and at in comments]
        body = dumped(change.entries).splitlines() if change.entries else []
        return [*inside, *(f"# {line}" for line in change.comment.splitlines()), *body, *lines[last + 1 : span.stop]]

    starts = [line - 1 for line, _ in written]
    spans = [(entry, range(*ends)) for (_, entry), ends in zip(written, pairwise([*starts, len(lines)]), strict=True)]
    # An entry that is cut may hold an anchor, and then those that use one are written out.
    for spelled_out in (set(), aliases):
        kept = lines[: starts[0]] if starts else [comments[at] for at in sorted(comments)]
        for entry, span in spans:
            changed = entry in changes or spelled_out.intersection(span)
            kept += rewritten(entry, span) if changed else lines[span.start : span.stop]
        text = "".join(f"{line}\n" for line in kept) + dumped(added) * bool(added)
        with suppress(UsageError):
            if [entry for _, entry in entries_in(parse_documents(text, path), path)] == wanted:
                return text
    notes = (f"# {line}" for change in changes.values() for line in change.comment.splitlines())
    return "".join(f"{line}\n" for line in (*comments.values(), *notes)) + dumped(wanted)


def _comments(lines: Sequence[str], tokens: Iterable[Any]) -> dict[int, str]:
    """By line, from 0. A # within a scalar starts none."""
    ends: dict[int, int] = {}
    for token in tokens:
        ends |= {at: len(lines[at]) for at in range(token.start_mark.line, min(token.end_mark.line, len(lines)))}
        ends[token.end_mark.line] = token.end_mark.column
    rests = ((at, line[ends.get(at, 0) :].strip()) for at, line in enumerate(lines))
    return {at: rest for at, rest in rests if rest.startswith("#")}
