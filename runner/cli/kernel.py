from pathlib import Path
from typing import Annotated

import typer

from . import flags

_SAMPLING_SECONDS = 0.1


def kernel(
    name: flags.Name,
    paths: flags.Paths = None,
    backend: flags.Backends = None,
    sanitize: flags.Sanitize = None,
    dtype: flags.Dtypes = None,
    case_name: flags.OneCase = None,
    shape: flags.Shapes = None,
    nnz: flags.Nnz = None,
    input: flags.Inputs = None,
    attr: flags.Attrs = None,
    output: flags.Wanted = None,
    save: flags.Save = None,
    record: Annotated[
        Path | None, typer.Option(metavar="FILE.yaml", help="Save a passing run as a case file.", show_default=False)
    ] = None,
    traffic: Annotated[
        bool, typer.Option("--traffic", help="On the emulator, count each line's bytes and bank conflicts.")
    ] = False,
    seed: flags.Seed = 0,
    allow: flags.Allow = None,
    threads: flags.Threads = None,
    jobs: flags.Jobs = None,
    timeout: flags.Timeout = flags.TIMEOUT,
    json: flags.Json = None,
    junit: flags.Junit = None,
    markdown: flags.Markdown = None,
    html: flags.Html = None,
) -> None:
    """Run one kernel, show its inputs and outputs, judge it and time it.

    Inputs that are left out are generated in shapes that fit. The default dtype is that of the input files, or float32.
    --record puts tensors of more than 64 elements in an .npz beside the case file, and leaves out random outputs.
    """
    backend = flags.sanitized(backend, sanitize)

    from ..workers.process import head_start

    started = head_start(backend, threads, jobs, timeout, timed=True)

    from dataclasses import replace

    from ...backends.errors import UsageError
    from ...conformance.claims.findings import Cause
    from ...conformance.files.recording import recording
    from ...conformance.files.tensorfile import npz_bytes
    from ...conformance.gate.gate import decide
    from ...conformance.judge.records import Run, Verdict
    from ...reports.destinations import Destinations
    from ...reports.files import write_atomically
    from ...reports.screen import Screen
    from ...reports.tensors import show_call
    from ...reports.traffic import show_traffic
    from ...reports.verdicts import show_decision
    from .. import request
    from ..bench.bench import Bench
    from ..workers.executor import Job
    from ..workers.messages import Count
    from .overwriting import protect

    destinations = Destinations(json, junit, markdown, html, [save, record])
    with request.open_session(backend, seed, allow, threads, jobs, timeout, timed=True, started=started) as session:
        protect(destinations.paths, session, cases=paths, tensors=input)
        inputs = request.InputFlags(shape, nnz, input, attr, output)
        case, dtypes = request.one_case(name, paths or (), case_name, inputs, dtype, session.signatures)
        if (save or record) and len(dtypes) * len(session.targets) > 1:
            raise UsageError("--save and --record take one backend and one dtype")
        if traffic and (len(dtypes) * len(session.targets) > 1 or not session.targets[0].description.samples):
            raise UsageError("--traffic takes one dtype and one emulated backend, such as mine.cu:sim or cuda:sim")
        bench = Bench(session, request.this_command(), _SAMPLING_SECONDS, show=True)
        replies = [reply for each in dtypes for reply in bench.measure(Job(case, each, session.settings))]
        countable = traffic and replies[0].result.verdict is Verdict.PASS
        lines = session.targets[0].worker.ask(Count(Job(case, dtypes[0], session.settings))) if countable else None
    run = Run(session.environment("kernel"), tuple(reply.result for reply in replies))
    decision, screen, first = decide(run), Screen(), replies[0]
    signature = session.signatures[name]
    destinations.write(run, decision)
    for reply in (reply for reply in replies if reply.result.cause is not Cause.BAD_CASE):
        show_call(screen, reply.result, signature.input_names, reply.arguments, reply.outputs)
        if reply.result.verdict in (Verdict.UNIMPLEMENTED, Verdict.SKIP) and reply.result.backend in ("cpu", "paddle"):
            screen.line("--backend cpu:full has every kernel in every dtype, also those that PHI's CPU lacks.")
    if lines is not None:
        show_traffic(screen, lines)
    if save and first.outputs:
        write_atomically(save, npz_bytes(first.outputs))
    if record and first.result.verdict is Verdict.PASS:
        ran = replace(case, dtypes=(first.result.dtype,))
        expected = {} if first.chosen else first.outputs
        for path, data in recording(ran, signature, first.result.backend, first.arguments, expected, record):
            write_atomically(path, data)
    for path, written in ((save, bool(first.outputs)), (record, first.result.verdict is Verdict.PASS)):
        if path:
            screen.line(f"wrote {path}" if written else f"did not write {path}: the verdict is {first.result.verdict}")
    show_decision(decision)
    raise typer.Exit(decision.exit)
