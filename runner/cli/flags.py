"""The flags, which mean the same in every command."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

TIMEOUT = 60.0


def _many(flag: str, metavar: str, help: str) -> Any:
    return Option(flag, metavar=metavar, help=f"{help} Repeatable.", show_default=False)


def _file(flag: str, help: str, metavar: str = "FILE") -> Any:
    return Option(flag, metavar=metavar, help=help, show_default=False, readable=False)


Name = Annotated[str, Argument(metavar="NAME", help="A kernel; `phi-run list` shows them.", show_default=False)]
Names = Annotated[list[str] | None, Argument(metavar="[NAME]...", help="Kernels, or globs.", show_default=False)]

Backends = Annotated[
    list[str] | None, _many("--backend", "NAME", "A built-in (default cpu), an entry point, or a .py, .cc or .so file.")
]
Dtypes = Annotated[list[str] | None, _many("--dtype", "DTYPE", "A dtype, such as float32 or bf16.")]
Kernels = Annotated[list[str] | None, _many("--kernel", "GLOB", "Only these kernels.")]
Suites = Annotated[
    list[str] | None, _many("--suite", "NAME", "The kernels of a suite that `phi-run list` shows, or of a FILE.yaml.")
]
Cases = Annotated[list[str] | None, _many("--case", "GLOB", "Only these cases.")]
OneCase = Annotated[
    str | None, _file("--case", "Take the inputs from this case: shipped, generated, or of a PATH.", "CASE")
]
Paths = Annotated[list[Path] | None, Argument(metavar="[PATH]...", help="Case files and folders.", show_default=False)]
Tags = Annotated[
    list[str] | None,
    _many(
        "--tag",
        "TAG",
        "Only cases with this tag. `large` ones, and `thresholds` (about cpu's own code), run only if asked for.",
    ),
]
Seed = Annotated[int, Option("--seed", metavar="N", help="The seed of generated values.")]

Shapes = Annotated[
    list[str] | None, _many("--shape", "x=4096x4096", "Generate an input, or x[0] of a list, in this shape.")
]
Nnz = Annotated[list[str] | None, _many("--nnz", "x=1000", "The entries of a generated sparse input.")]
Inputs = Annotated[
    list[str] | None,
    _many(
        "--input",
        "x=FILE",
        "Read an input, or x[0] of a list, from FILE, FILE:KEY, or YAML such as [1,2] or null. "
        "A whole list is read from the keys x[0], x[1] and so on.",
    ),
]
Attrs = Annotated[
    list[str] | None,
    _many(
        "--attr", "axis=1", "Set an attribute: a number, true, a string, a dtype, or whole numbers such as 2,2 or []."
    ),
]
Wanted = Annotated[list[str] | None, _many("--output", "dy", "Ask for this output only.")]
Save = Annotated[Path | None, _file("--save", "Save the outputs by name.", "FILE.npz")]

_ARITHMETIC = (
    "Deliberate arithmetic: tf32, split-tf32, flush-subnormals, fast-math, half-intermediates, half-accumulation, "
    "transforms, or a YAML file that declares it by kernel."
)
Allow = Annotated[list[str] | None, _many("--allow", "WHAT", _ARITHMETIC)]
Sanitize = Annotated[
    str | None,
    Option(
        "--sanitize",
        metavar="address,undefined",
        help="Build each C++ backend with these sanitizers.",
        show_default=False,
    ),
]
Threads = Annotated[
    int | None,
    Option(
        "--threads",
        metavar="N",
        min=1,
        max=1024,
        help="Threads for each kernel.  [default: every core when timing, else at most 4, and 1 for OpenBLAS]",
        show_default=False,
    ),
]
Jobs = Annotated[
    int | None,
    Option(
        "--jobs",
        metavar="N",
        min=0,
        max=256,
        help="Workers for each backend; 0 runs in process, for a debugger, with no isolation or timeout.  "
        "[default: one for each core up to 8; 1 for a device]",
        show_default=False,
    ),
]
Timeout = Annotated[
    float,
    Option("--timeout", metavar="SECONDS", min=0.001, help="The limit on one call of a kernel, compilation included."),
]
KnownFailures = Annotated[
    list[Path] | None, _many("--known-failures", "FILE", "Failures to expect; they do not fail the run.")
]
WriteKnown = Annotated[Path | None, _file("--write-known-failures", "Write a list under which this run would pass.")]
Strict = Annotated[bool, Option("--strict", help="Fail on a skip too.")]

Json = Annotated[Path | None, _file("--json", "Save the results.")]
Junit = Annotated[Path | None, _file("--junit", "Write JUnit XML.")]
Markdown = Annotated[Path | None, _file("--markdown", "Write a Markdown summary.")]
Search = Annotated[
    bool | None,
    Option(
        "--search/--no-search",
        help="Add the calls that your kernel's own comparisons ask for. It is on for a .py, .cc or .cu file.",
        show_default=False,
    ),
]
Lcov = Annotated[Path | None, _file("--lcov", "Write the lines that ran, as LCOV.")]
Html = Annotated[Path | None, _file("--html", "Write one self-contained page.")]


def sanitized(backends: list[str] | None, sanitizers: str | None) -> list[str] | None:
    """The sanitizers become part of a backend's name, so they reach its workers and each command that reproduces it."""
    if sanitizers is None:
        return backends
    from ...backends.names import with_sanitizers

    return with_sanitizers(backends or [], sanitizers)
