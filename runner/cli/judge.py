from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NoReturn

import typer

from . import flags

if TYPE_CHECKING:
    from ...reports.destinations import Destinations
    from ..export.judging import FolderRequest


def judge(
    name: Annotated[
        str,
        typer.Argument(
            metavar="NAME",
            help="A kernel, the DIR of `export`, or the FILE.yaml of `trace --values`.",
            show_default=False,
        ),
    ],
    output: Annotated[
        list[str] | None,
        typer.Option(metavar="dy=FILE", help="A dumped output: FILE or FILE:KEY. Repeatable.", show_default=False),
    ] = None,
    input: flags.Inputs = None,
    shape: flags.Shapes = None,
    attr: flags.Attrs = None,
    dtype: Annotated[
        list[str] | None,
        typer.Option(
            "--dtype",
            metavar="DTYPE",
            help="What the kernel ran in; by default, what the files hold. Of a DIR, only these dtypes.",
        ),
    ] = None,
    backend: Annotated[
        str | None, typer.Option(metavar="FILE.py", help="Only to load a specification of its own.")
    ] = None,
    keep_going: Annotated[bool, typer.Option("--keep-going", help="Judge a trace past its first wrong call.")] = False,
    launch: Annotated[
        int | None, typer.Option(metavar="N", help="Judge only this launch of a trace.", show_default=False)
    ] = None,
    kernel: flags.Kernels = None,
    case: flags.Cases = None,
    board: Annotated[
        str | None,
        typer.Option(
            "--name",
            metavar="NAME",
            help="The backend that wrote a DIR's outputs, in reports and known failures.  [default: board]",
        ),
    ] = None,
    known_failures: flags.KnownFailures = None,
    write_known_failures: flags.WriteKnown = None,
    strict: flags.Strict = False,
    allow: flags.Allow = None,
    json: flags.Json = None,
    junit: flags.Junit = None,
    markdown: flags.Markdown = None,
    html: flags.Html = None,
) -> None:
    """Judge outputs that were computed, dumped or traced elsewhere, with no backend."""
    from dataclasses import replace

    from ...backends.dtypes import dtype_name
    from ...backends.errors import UsageError
    from ...conformance.files.casefile import SUFFIXES
    from ...conformance.gate.gate import decide
    from ...conformance.judge.records import Run
    from ...reports.destinations import Destinations
    from ...reports.differences import dump_section, show_dump
    from ...reports.screen import Screen
    from ...reports.verdicts import show_decision
    from .. import request
    from ..workers.executor import Job
    from ..workers.messages import JudgeDump
    from .overwriting import protect

    destinations = Destinations(json, junit, markdown, html, [write_known_failures])
    # A folder may have the name of the kernel whose dump is to be judged.
    if not (output and name.isidentifier()) and (folder := _exported(name)):
        if any((output, input, shape, attr, keep_going, launch is not None)):
            raise UsageError("an export holds its own tensors, and takes no --output, --input, --launch or the like")
        from ...conformance.inputs.suite import Selection
        from ..export.judging import FolderRequest

        selection = Selection((), request.listed(kernel), case or (), (), request.dtype_names(dtype))
        asked = FolderRequest(folder, selection, board, backend, allow or (), known_failures or ())
        _judge_export(asked, destinations, write_known_failures, strict)
    if any((kernel, case, board, write_known_failures, strict)):
        raise UsageError(
            f"--kernel, --case, --name, --strict and --write-known-failures go with an export; {name} is no folder"
        )
    if name.lower().endswith(SUFFIXES):
        if any((output, input, shape, attr, dtype, backend)):
            raise UsageError("a trace holds its own tensors, and takes no --output, --input, --dtype or the like")
        _judge_trace(Path(name), destinations, keep_going, launch, known_failures, allow)
    if keep_going or launch is not None or known_failures:
        raise UsageError("--keep-going, --launch and --known-failures go with a trace, not with a kernel's name")
    if not output:
        raise UsageError(
            "give each dumped output with --output NAME=FILE, or name the FILE.yaml of a trace or an export's DIR"
        )
    with request.open_session([backend or ""], 0, allow, None, None if backend else 0, flags.TIMEOUT) as session:
        protect(destinations.paths, session, tensors=[*(input or ()), *output])
        call = request.InputFlags(shapes=shape, inputs=input, attrs=attr).case(name, session.signatures, optional=False)
        signature = session.signatures[name]
        dumped = request.dumped_outputs(signature, output)
        [chosen] = request.dtypes_for(signature, [dtype_name(dtype[-1])] if dtype else None, {**call.inputs, **dumped})
        reply = session.targets[0].worker.ask(JudgeDump(Job(call, chosen, session.settings), dumped))
    command = session.targets[0].variables + request.this_command()
    row = replace(reply.result, backend="dump", command=command * reply.result.verdict.breaks)
    run = Run(replace(session.environment("judge"), devices={}), (row,))
    decision = decide(run)
    destinations.write(run, decision, accuracy=dump_section(reply.accuracies))
    show_dump(Screen(), row, reply.accuracies)
    show_decision(decision)
    raise typer.Exit(decision.exit)


def _exported(name: str) -> Path | None:
    """The folder that the argument names, by itself or by its manifest. No kernel's name has a slash."""
    from ...conformance.files.casefile import SUFFIXES
    from ...conformance.files.manifest import MANIFEST

    path = Path(name)
    if path.name == MANIFEST:
        return path.parent
    return path if (name and path.is_dir()) or ("/" in name and not name.lower().endswith(SUFFIXES)) else None


def _judge_export(asked: "FolderRequest", destinations: "Destinations", written: Path | None, strict: bool) -> NoReturn:
    from ...conformance.files.manifest import belongs_to
    from .overwriting import protect, protect_lists
    from .report import conclude

    protect_lists(destinations, asked.lists, written)
    read = [path for path in destinations.paths if belongs_to(asked.folder, path)]
    protect(destinations.paths, files=[*read, *map(Path, asked.allow)])
    conclude(asked.run(strict, survey=bool(written)), destinations, written, list(asked.lists))


def _judge_trace(
    path: Path,
    destinations: "Destinations",
    keep_going: bool,
    launch: int | None,
    lists: list[Path] | None,
    allow: list[str] | None,
) -> NoReturn:
    import shlex
    from dataclasses import replace

    from ...conformance.files.casefile import cases_in
    from ...conformance.files.coverage import read_coverage
    from ...conformance.files.yamlfile import read_documents
    from ...conformance.gate.gate import decide
    from ...conformance.gate.known import Known
    from ...conformance.judge.records import Run
    from ...reports.screen import Screen, progress
    from ...reports.traces import gap_lines, show_judged, unspecified_text
    from .. import request
    from ..trace.judging import Inquiry, absent, in_order
    from .overwriting import protect

    known, interrupted = request.known_failures(lists), False
    again = ["phi-run", "judge", str(path), *(word for each in allow or () for word in ("--allow", each)), "--launch"]
    with request.open_session([""], 0, allow, None, 0, flags.TIMEOUT) as session:
        protect(destinations.paths, session, lists, [path])
        cases = cases_in(documents := read_documents(path), path, session.signatures)
        launches = in_order(cases, coverage := read_coverage(documents, path), launch)
        inquiry = Inquiry(session, Known(known), lambda number: shlex.join([*again, str(number)]))
        with progress(len(launches)) as advance:
            try:
                inquiry.run(launches, keep_going, advance)
            except KeyboardInterrupt:
                interrupted = True
    if launch is None:
        for gap in (gap for gap in absent(cases, coverage) if not gap.unspecified):
            inquiry.miss(gap)
        shortfalls, scope = coverage.shortfalls, unspecified_text(gap for gap in coverage.gaps if gap.unspecified)
    else:
        shortfalls, scope = (), f"Only launch {launch} was asked for."
    environment = replace(
        session.environment("judge", known_failures=known, interrupted=interrupted),
        devices={},
        unjudged=(*shortfalls, *gap_lines(inquiry.gaps, "not judged")),
        notes=(*gap_lines(inquiry.excused, "skipped as listed"), *filter(None, [scope])),
    )
    decision = decide(run := Run(environment, tuple(inquiry.rows())))
    destinations.write(run, decision)
    show_judged(Screen(), list(inquiry.judged.values()), decision, inquiry.gaps, inquiry.excused, scope)
    raise typer.Exit(decision.exit)
