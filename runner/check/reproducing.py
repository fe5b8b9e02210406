"""The commands that run a failure again, safe to paste into a shell."""

import glob
import shlex
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from ...backends.dtypes import dtype_name
from ...backends.errors import UsageError
from ...cases import SHIPPED
from ...conformance.files.case import LARGE, Case
from ...conformance.inputs.suite import Selection, Signatures, find_cases
from ...conformance.judge.trial import Settings
from ..request import signature_of
from ..workers.executor import Job

#: Flags with their values.
Options = Sequence[tuple[str, object]]


def check_command(paths: Iterable[Path], backend: str, options: Options, settings: Settings) -> str:
    words = ["phi-run", "check", *(f"./{path}" if str(path).startswith("-") else str(path) for path in paths)]
    seed = [("--seed", settings.seed)] * bool(settings.seed)
    allow = [("--allow", each.value) for each in sorted(settings.allow)]
    allow += [("--allow", file) for file in dict.fromkeys(each.file for each in settings.declared)]
    for flag, value in (("--backend", backend), *options, *seed, *allow):
        words += [flag] if value is True else [f"{flag}={value}"] if str(value).startswith("-") else [flag, str(value)]
    return shlex.join(words)


def job_command(job: Job, backend: str, options: Options = (), after: Job | None = None) -> str:
    """The command for one row. `after` is a job that must run before it in the same process."""
    case = job.case
    files = dict.fromkeys(each.case.file for each in (after, job) if each)
    chosen = [("--kernel", case.kernel), ("--case", _as_glob(case)), ("--dtype", job.dtype)]
    chosen += [("--tag", LARGE)] * (LARGE in case.tags)
    if after:
        chosen.append(("--after", f"{after.case.kernel}:{after.dtype}:{_as_glob(after.case)}"))
    paths = [file for file in files if file and not file.is_relative_to(SHIPPED)]
    # A backend's own Spec brings cases of its file and generated ones, which only a run without paths has together.
    return check_command(() if None in files else paths, backend, [*chosen, *options], job.settings)


@dataclass(frozen=True)
class Replay:
    """What the commands for one run's failures need to know of it."""

    selection: Selection
    #: For every command, such as --threads.
    conditions: Options
    #: What else decided the cases that ran, such as --suite and --shard.
    scope: Options

    def command(self, jobs: Sequence[Job], backend: str, settings: Settings, listed: bool = False) -> str:
        """For the last of one or two jobs; with none, for the whole run in one worker. `listed` keeps the lists."""
        if jobs:
            lists = [option for option in self.scope if listed and option[0] == "--known-failures"]
            return job_command(jobs[-1], backend, [*self.conditions, *lists], *jobs[:-1])
        each = self.selection
        filters = {"--kernel": each.kernels, "--case": each.cases, "--tag": each.tags, "--dtype": each.dtypes}
        options = [*options_of(filters), *self.scope, ("--jobs", 1), *self.conditions]
        options += [("--exhaustive", True)] * each.exhaustive
        return check_command(each.paths, backend, options, settings)


def options_of(flags: Mapping[str, Iterable[object] | None]) -> Options:
    """Leaves out the values that are None."""
    return [(flag, value) for flag, values in flags.items() for value in values or () if value is not None]


def earlier_cases(
    texts: Iterable[str], paths: Sequence[Path], signatures: Signatures
) -> list[tuple[Case, Sequence[str]]]:
    """What --after names."""
    found = []
    for text in texts:
        if text.count(":") < 2:
            raise UsageError(f"--after takes KERNEL:DTYPE:CASE, not {text!r}")
        kernel, dtype, name = text.split(":", 2)
        signature = signature_of(kernel, signatures)
        signature.require_dtype(dtype_name(dtype))
        found += [(case, [dtype_name(dtype)]) for case in find_cases(signature, name, paths, signatures)]
    return found


def _as_glob(case: Case) -> str:
    return "".join(char if char.isprintable() else "?" for char in glob.escape(case.name))
