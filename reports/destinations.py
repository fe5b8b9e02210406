"""The report files that a command was asked for."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..backends.errors import UsageError
from ..conformance.bench.regression import Comparison
from ..conformance.gate.gate import Decision
from ..conformance.judge.records import Run
from .files import check_writable, write_atomically
from .screen import Screen


@dataclass(frozen=True)
class Destinations:
    """Making one refuses a path that cannot be written. `others` are files that the command writes itself."""

    json: Path | None = None
    junit: Path | None = None
    markdown: Path | None = None
    html: Path | None = None
    others: Sequence[Path | None] = ()
    lcov: Path | None = None

    def __post_init__(self) -> None:
        seen = set()
        for path in self.paths:
            check_writable(path)
            if path.resolve() in seen:
                raise UsageError(f"{path} is named for two outputs")
            seen.add(path.resolve())

    @property
    def paths(self) -> list[Path]:
        return [path for path in (self.json, self.junit, self.markdown, self.html, self.lcov, *self.others) if path]

    def write(self, run: Run, decision: Decision, comparisons: Sequence[Comparison] = (), **sections: Any) -> None:
        """`sections` are added to the JSON. A file that cannot be written does not cost the others."""
        from .journal import holds_a_whole_run, partial_of

        errors, cut_off = [], run.environment.interrupted or run.environment.unfinished
        for path, text in self._texts(run, decision, comparisons, sections):
            try:
                if path == self.json and cut_off and holds_a_whole_run(path):
                    write_atomically(partial_of(path), text.encode())
                    Screen(stderr=True).line(f"{path} keeps an earlier, whole run; this one is in {partial_of(path)}")
                    continue
                write_atomically(path, text.encode())
                if path == self.json:
                    with suppress(OSError):
                        partial_of(path).unlink()
            except UsageError as error:
                errors.append(str(error))
        if errors:
            raise UsageError("; ".join(errors))

    def _texts(
        self, run: Run, decision: Decision, comparisons: Sequence[Comparison], sections: dict[str, Any]
    ) -> Iterator[tuple[Path, str]]:
        if self.json:
            from .progress import section
            from .saved import to_json

            if decision.progress:
                sections["progress"] = section(decision.progress)
            if comparisons:
                names = ("kernel", "case", "backend", "dtype")
                sections["comparisons"] = [
                    {name: getattr(each.row, name) for name in names}
                    | {"change": each.change, "ratio": each.ratio, "adjusted": each.adjusted}
                    for each in comparisons
                ]
            yield self.json, to_json(run, **sections)
        if self.junit:
            from .junit import to_junit

            yield self.junit, to_junit(run, decision)
        if self.markdown:
            from .markdown import to_markdown

            yield self.markdown, to_markdown(run, decision, comparisons)
        if self.lcov:
            from .coverage import to_lcov

            yield self.lcov, to_lcov(run.environment.coverage)
        if self.html:
            from .page import to_html

            yield self.html, to_html(run, decision, comparisons)
