"""Goes on with a series after a known crash, so that it hides no other failure."""

from dataclasses import replace

from ...conformance.gate.known import Known
from ...conformance.judge.records import Result
from ..workers.executor import Job
from ..workers.isolation import Worker
from ..workers.messages import Check


def beyond_known_crashes(known: Known, worker: Worker, job: Job, row: Result) -> Result:
    """The row, with what is wrong in the calls that the entries of its crashes do not select. Each costs a worker."""
    while row.calls_left:
        fatal = (entries[0] for failure, _, entries in known.excuses(row) if failure.final and entries)
        skips = dict(job.orders.skips) | {entry.when: entry.reason for entry in fatal if entry.when}
        if len(skips) == len(dict(job.orders.skips)):
            break
        job = replace(job, orders=replace(job.orders, skips=tuple(skips.items())))
        rest = worker.run(Check(job)).result
        failures, met = tuple(dict.fromkeys(row.failures + rest.failures)), tuple(sorted({*row.met, *rest.met}))
        row = replace(row, failures=failures, met=met, calls=tuple(dict.fromkeys(row.calls + rest.calls)))
    return row
