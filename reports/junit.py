"""JUnit XML: one test for each row, and one for each other reason that the gate does not hold."""

from collections import defaultdict
from xml.etree import ElementTree as xml

from ..conformance.judge.gate import Decision, breaks_strictly
from ..conformance.judge.records import Result, Run, Verdict
from .summary import one_line, printable

_COUNTED = {"failures": "failure", "errors": "error", "skipped": "skipped"}


def to_junit(run: Run, decision: Decision) -> str:
    root = xml.Element("testsuites", name="phi-run")
    by_backend: dict[str, list[Result]] = defaultdict(list)
    for row in sorted(run.results, key=lambda row: row.key):
        by_backend[row.backend + " (simulated)" * row.simulated].append(row)
    for backend, rows in by_backend.items():
        suite = xml.SubElement(root, "testsuite", name=one_line(backend))
        suite.extend(_test(row, run.environment.strict) for row in rows)
    if decision.reasons:
        suite = xml.SubElement(root, "testsuite", name="gate")
        for at, reason in enumerate(decision.reasons, 1):
            test = xml.SubElement(suite, "testcase", classname="gate", name=f"reason {at}")
            xml.SubElement(test, "failure", message=printable(reason))
    for element in (root, *root):
        element.set("tests", str(len(element.findall(".//testcase"))))
        for attribute, tag in _COUNTED.items():
            element.set(attribute, str(len(element.findall(f".//{tag}"))))
    xml.indent(root)
    return xml.tostring(root, encoding="unicode", xml_declaration=False).join(
        ['<?xml version="1.0" encoding="utf-8"?>\n', "\n"]
    )


def _test(row: Result, strict: bool) -> xml.Element:
    test = xml.Element(
        "testcase", classname=one_line(f"{row.backend}.{row.kernel}"), name=one_line(f"{row.case}[{row.dtype}]")
    )
    if row.file:
        test.set("file", one_line(row.file))
    if row.timing:
        test.set("time", f"{row.timing.median_s:.9f}")
    if row.verdict.breaks or (strict and breaks_strictly(row)):
        tag = "error" if row.verdict in (Verdict.CRASH, Verdict.TIMEOUT) else "failure"
        failure = xml.SubElement(test, tag, message=printable(row.message), type=row.verdict.value)
        failure.text = printable("\n".join(filter(None, [row.message, row.detail, row.command])))
    elif row.verdict in (Verdict.SKIP, Verdict.XFAIL):
        known = f"known failure: {row.reason}: " if row.verdict is Verdict.XFAIL else ""
        xml.SubElement(test, "skipped", message=printable(known + row.message))
    if row.printed:
        xml.SubElement(test, "system-out").text = printable(row.printed)
    return test
