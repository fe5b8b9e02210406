import shlex
from pathlib import Path
from typing import Annotated

import typer

from . import flags


def export(
    out: Annotated[
        Path, typer.Option(metavar="DIR", help="Where to write. No file in it is overwritten.", show_default=False)
    ],
    paths: flags.Paths = None,
    suite: flags.Suites = None,
    kernel: flags.Kernels = None,
    dtype: flags.Dtypes = None,
    case: flags.Cases = None,
    tag: flags.Tags = None,
    seed: flags.Seed = 0,
    max_elements: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, help="Leave out each call that has a larger array.", show_default=False),
    ] = None,
    allow: flags.Allow = None,
    backend: Annotated[
        str | None, typer.Option(metavar="FILE.py", help="Only to load a specification of its own.")
    ] = None,
) -> None:
    """Write cases as flat files, for a board or a simulator with no Python."""
    from ...conformance.inputs.suite import Selection
    from ...conformance.numerics.limits import size_text
    from ...reports.screen import Screen, progress
    from .. import request
    from ..export.specs import load_specs
    from ..export.writing import Export

    selection = Selection(
        paths or (), request.listed(kernel), case or (), request.listed(tag), request.dtype_names(dtype)
    )
    settings = request.settings_of(seed, allow)
    planned = Export(load_specs(backend), selection, request.listed(suite), settings, max_elements)
    with progress(len(planned.rows)) as advance:
        written = planned.write(out, advance)
    screen = Screen()
    for note in written.header.notes:
        screen.line((note, "dim"))
    screen.line(
        f"Wrote {written.header.count:,} calls for {written.results:,} results to {out}: "
        f"{written.files:,} files, {size_text(written.nbytes)}."
    )
    command = ["phi-run", "judge", str(out), *(["--backend", backend] if backend else [])]
    screen.line(f"Once the outputs are beside them: {shlex.join(command)}")
