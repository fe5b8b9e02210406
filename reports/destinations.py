"""The report files that a command was asked for."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..backends.errors import UsageError
from ..conformance.bench.regression import Comparison
from ..conformance.judge.gate import Decision
from ..conformance.judge.records import Run
from .files import check_writable, write_atomically


@dataclass(frozen=True)
class Destinations:
    """Making one refuses a path that cannot be written. `others` are files that the command writes itself."""

    json: Path | None = None
    junit: Path | None = None
    markdown: Path | None = None
    html: Path | None = None
    others: Sequence[Path | None] = ()

    def __post_init__(self) -> None:
        seen = set()
        for path in filter(None, (self.json, self.junit, self.markdown, self.html, *self.others)):
            check_writable(path)
            if path.resolve() in seen:
                raise UsageError(f"{path} is named for two outputs")
            seen.add(path.resolve())

    def write(self, run: Run, decision: Decision, comparisons: Sequence[Comparison] = (), **sections: Any) -> None:
        """`sections` are added to the JSON."""
        if self.json:
            from .saved import to_json

            if comparisons:
                names = ("kernel", "case", "backend", "dtype")
                sections["comparisons"] = [
                    {name: getattr(each.row, name) for name in names} | {"change": each.change, "ratio": each.ratio}
                    for each in comparisons
                ]
            write_atomically(self.json, to_json(run, **sections).encode())
        if self.junit:
            from .junit import to_junit

            write_atomically(self.junit, to_junit(run, decision).encode())
        if self.markdown:
            from .markdown import to_markdown

            write_atomically(self.markdown, to_markdown(run, decision, comparisons).encode())
        if self.html:
            from .page import to_html

            write_atomically(self.html, to_html(run, decision, comparisons).encode())
