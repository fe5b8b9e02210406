"""JUnit XML: one test for each row, and one for each other reason that the run failed."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from xml.etree import ElementTree as xml

from ..conformance.gate.gate import Decision, breaks_strictly
from ..conformance.gate.progress import Kind, Progress
from ..conformance.judge.records import Result, Run, Verdict
from .progress import story, title
from .summary import clipped, one_line, printable

_COUNTED = {"failures": "failure", "errors": "error", "skipped": "skipped"}
# GitLab drops a file over 30 MB. The rest is room for what surrounds the tests.
_MOST_BYTES = 28_000_000
_INDENT_BYTES = 32
# In characters.
_NAME, _BRIEF_MESSAGE, _TEXT = 500, 200, 100_000


@dataclass(frozen=True)
class _Test:
    suite: str
    classname: str
    name: str
    #: "failure", "error", "skipped", or "" for a pass.
    outcome: str = ""
    message: str = ""
    row: Result | None = None
    #: Without its evidence, to save room.
    brief: bool = False
    #: What became of it since an earlier run.
    change: str = ""

    @property
    def failed(self) -> bool:
        return self.outcome in ("failure", "error")

    def element(self) -> xml.Element:
        test, row = xml.Element("testcase", classname=self.classname, name=self.name), self.row
        if row and row.file:
            test.set("file", _name(row.file))
        facts = {"change": self.change} if self.change else {}
        if row and row.timing:
            test.set("time", f"{row.timing.median_s:.9f}")
            facts |= {name: f"{s:.9f}" for name in ("prepare_s", "finish_s") if (s := getattr(row.timing, name))}
        _add_properties(test, facts)
        if self.outcome:
            message = _text(self.message, _BRIEF_MESSAGE if self.brief else _TEXT)
            outcome = xml.SubElement(test, self.outcome, message=message)
            if row and self.failed:
                outcome.set("type", row.verdict.value)
                evidence = [row.command] if self.brief else [row.message, row.detail, row.command]
                outcome.text = "\n".join(map(_text, filter(None, evidence)))
        if row and row.printed and not self.brief:
            xml.SubElement(test, "system-out").text = _text(row.printed)
        return test

    def size(self) -> int:
        return len(xml.tostring(self.element(), encoding="unicode").encode()) + _INDENT_BYTES


def _add_properties(element: xml.Element, facts: Mapping[str, str]) -> None:
    if facts:
        properties = xml.SubElement(element, "properties")
        for name, value in facts.items():
            xml.SubElement(properties, "property", name=name, value=_name(value))


def _text(text: str, most: int = _TEXT) -> str:
    return printable(clipped(text, most))


def _name(text: str) -> str:
    return one_line(clipped(text, _NAME))


def to_junit(run: Run, decision: Decision) -> str:
    reasons = [_Test("gate", "gate", f"reason {at}", "failure", text) for at, text in enumerate(decision.reasons, 1)]
    root, suites = xml.Element("testsuites", name="phi-run"), {}
    tests = _compared(run, decision.progress) if decision.progress else _tests(run)
    for test in _fitted([*tests, *reasons]):
        if test.suite not in suites:
            suites[test.suite] = xml.SubElement(root, "testsuite", name=test.suite)
            build = test.row and run.environment.builds.get(test.row.backend)
            _add_properties(suites[test.suite], {"build": build} if build else {})
        suites[test.suite].append(test.element())
    if suites and run.environment.warnings:
        warnings = "\n".join(f"warning: {warning}" for warning in run.environment.warnings)
        xml.SubElement(root[0], "system-err").text = _text(warnings)
    for element in (root, *root):
        element.set("tests", str(len(element.findall(".//testcase"))))
        for attribute, tag in _COUNTED.items():
            element.set(attribute, str(len(element.findall(f".//{tag}"))))
    xml.indent(root)
    return f'<?xml version="1.0" encoding="utf-8"?>\n{xml.tostring(root, encoding="unicode")}\n'


def _tests(run: Run) -> Iterator[_Test]:
    """Names are unique, since GitLab shows only the first test of a name, across all the shards of a job."""
    rows = sorted(run.results, key=lambda row: row.key)
    namesakes, taken = Counter((row.backend, row.kernel, row.case, row.dtype) for row in rows), Counter()
    for row in rows:
        classname, name = _name(f"{row.backend}.{row.kernel}"), _name(f"{row.case}[{row.dtype}]")
        if row.file and (run.environment.shard or namesakes[row.backend, row.kernel, row.case, row.dtype] > 1):
            name = f"{_name(row.file)}::{name}"
        taken[classname, name] += 1
        if taken[classname, name] > 1:
            name += f" #{taken[classname, name]}"
        known = f"known failure: {row.reason}: " if row.verdict is Verdict.XFAIL else ""
        suite = _name(row.backend + " (simulated)" * row.simulated)
        yield _Test(suite, classname, name, _outcome(row, run.environment.strict), known + row.message, row)


def _compared(run: Run, progress: Progress) -> Iterator[_Test]:
    """Only a regression fails, as in the exit code. A result that is gone still has its test."""
    changes = {each.row.key: each for each in progress.changes}
    gone = (each.row for each in progress.changes if each.new is None)
    before = {row.key: "failed before too" for row in progress.still_failing}
    before |= {row.key: "not in the earlier run" for row in progress.only_new}
    for test in _tests(Run(replace(run.environment, strict=False), (*run.results, *gone))):
        assert test.row
        if change := changes.get(test.row.key):
            passed = change.new and not test.outcome and change.kind is not Kind.REMOVED
            outcome = "failure" if change.regression else "" if passed else "skipped"
            message, row = f"{title(change)}: {story(change)}", change.new or replace(test.row, verdict=Verdict.SKIP)
            yield replace(test, outcome=outcome, message=message, change=change.kind.value, row=row)
        elif test.failed and test.row.key in before:
            yield replace(test, outcome="skipped", message=f"{before[test.row.key]}: {test.message}")
        else:
            yield test


def _outcome(row: Result, strict: bool) -> str:
    if row.verdict in (Verdict.CRASH, Verdict.TIMEOUT, Verdict.ERROR):
        return "error"
    if row.verdict.breaks or (strict and breaks_strictly(row)):
        return "failure"
    return "skipped" if row.verdict in (Verdict.SKIP, Verdict.XFAIL) else ""


def _fitted(tests: Sequence[_Test]) -> list[_Test]:
    """Room goes to each failure's name, then its evidence, then the other tests' names, then what they printed."""
    sizes = [test.size() for test in tests]
    if sum(sizes) <= _MOST_BYTES:
        return list(tests)
    kept: dict[int, _Test] = {}
    room, spent = _MOST_BYTES, Counter()
    for failed, brief in ((True, True), (True, False), (False, True), (False, False)):
        for at, test in enumerate(tests):
            if test.failed == failed and (brief or at in kept) and room > _INDENT_BYTES:
                version = replace(test, brief=brief)
                extra = (version.size() if brief else sizes[at]) - spent[at]
                if extra <= room:
                    kept[at], spent[at], room = version, spent[at] + extra, room - extra
    left_out = Counter(test.outcome for at, test in enumerate(tests) if at not in kept)
    why = "left out to keep this file under 30 MB; --json has them"
    return [kept[at] for at in sorted(kept)] + [
        _Test("left out", "left out", f"{count:,} more: {outcome or 'passed'}", outcome, why)
        for outcome, count in left_out.items()
    ]
