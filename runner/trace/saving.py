"""A trace on disk: its case file, and the folder of its tensors."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from ...backends.prototype import Input, Output
from ...backends.tensors import nbytes_of
from ...conformance.files.case import Case, Launch, Listed, Source, Stored
from ...conformance.files.casefile import cases_text
from ...conformance.files.coverage import Coverage, Gap
from ...conformance.files.tensorfile import npz_bytes
from ...conformance.kernels import SPECS
from ...conformance.numerics.limits import size_text
from ...reports.files import write_atomically
from ...reports.traces import TraceSummary, Values, heading
from .cases import Traced
from .log import Log, Seen, Slot, Snapshot
from .tally import Drop


class _Store:
    """Writes each tensor once into `draft`, which will be renamed to `folder`."""

    def __init__(self, log: Log, draft: Path, folder: Path) -> None:
        self._log, self._draft, self._folder = log, draft, folder
        self._files: dict[Seen, Stored] = {}
        self.nbytes = 0

    def launch(self, case: Case, snapshot: Snapshot) -> Launch | None:
        """Views of one array become a file each, so the limit on the size is checked again."""
        signature = SPECS[case.kernel].signature
        inputs = {name: seen for name, seen in _named(signature.inputs, snapshot.inputs) if seen.stored}
        asked = dict(_named(signature.outputs, snapshot.outputs))
        outputs = {name: seen for name, seen in asked.items() if seen.stored}
        fresh = {*inputs.values(), *outputs.values()} - self._files.keys()
        nbytes = self.nbytes + sum(nbytes_of(self._log.tensor(each)) for each in fresh)
        if nbytes > self._log.tally.most_bytes:
            return None
        self.nbytes, sources = nbytes, dict[str, Source]()
        for each in signature.inputs:
            if each.name in inputs:
                sources[each.name] = self._file(inputs[each.name])
            elif isinstance(source := case.inputs.get(each.name), Listed):
                names = [f"{each.name}[{at}]" for at in range(len(source.items))]
                if inputs.keys() >= set(names):
                    sources[each.name] = Listed(tuple(self._file(inputs[name]) for name in names))
        modified = tuple(dict.fromkeys(signature.inputs[at].name for at in snapshot.modified))
        # For inference, oneDNN's kernels leave out their further outputs, such as statistics.
        spared = signature.output_names if self._log.kinds[snapshot.kind].onednn else ()
        unmade = tuple(name for name in asked if name not in outputs and name not in spared)
        files = {name: self._file(seen) for name, seen in outputs.items()}
        return Launch(snapshot.launch, sources, files, modified, unmade)

    def _file(self, seen: Seen) -> Stored:
        if seen not in self._files:
            tensor = self._log.tensor(seen)
            name = f"{len(self._files)}.{'npz' if seen.parts else 'npy'}"
            if isinstance(tensor, np.ndarray):
                np.save(self._draft / name, tensor)
            else:
                (self._draft / name).write_bytes(npz_bytes({"tensor": tensor}))
            self._files[seen] = Stored(self._folder / name)
        return self._files[seen]


def _named(tensors: Sequence[Input | Output], slots: Sequence[Slot]) -> Iterator[tuple[str, Seen]]:
    for each, slot in zip(tensors, slots, strict=False):
        for at, seen in enumerate(slot):
            if seen:
                yield f"{each.name}[{at}]" if each.listed else each.name, seen


def save(found: Traced, log: Log, scratch: Path, summary: TraceSummary) -> None:
    """The tensors get a folder that is new, since a copy of an earlier trace may still name the old one."""
    path = summary.out
    names = (path.with_name(f"{path.stem}{f'-{n}' if n > 1 else ''}.values") for n in itertools.count(1))
    folder = next(name for name in names if not name.exists() and name != path)
    (draft := scratch / "tensors").mkdir()
    store, launches, dropped = _Store(log, draft, folder), defaultdict(list), defaultdict(Counter[Drop])
    for kind, case in found.cases.items():
        dropped[case].update(dict(zip(Drop, log.tally.dropped[kind], strict=True)))
    saved = 0
    for case, snapshot in _firsts_first(found, log):
        if saved >= log.tally.most_saved:
            dropped[case][Drop.COUNT] += 1
        elif launch := store.launch(case, snapshot):
            launches[case].append(launch)
            saved += 1
        else:
            dropped[case][Drop.SIZE] += 1
    cases = [replace(case, launches=tuple(launches[case])) for case in found.distinct]
    gaps = [Gap(kernel, count, reason, dtype) for (kernel, dtype, reason), count in found.left_out.items()]
    if log.tally.most_bytes:
        pairs = zip(cases, found.distinct, strict=True)
        summary.unsaved = [gap for case, key in pairs for gap in _unsaved(case, dropped[key], log)]
    coverage = Coverage((*gaps, *summary.unsaved), tuple(summary.shortfalls)) if log.tally.most_bytes else None
    text = cases_text(cases, path.parent, heading(summary), coverage)
    if saved:
        draft.rename(folder)
        summary.values = Values(folder, saved, store.nbytes)
    write_atomically(path, text.encode())


def _firsts_first(found: Traced, log: Log) -> list[tuple[Case, Snapshot]]:
    """The first launch of each case, then the repeats, each in their order."""
    firsts, repeats = {}, []
    for snapshot in (each for each in log.snapshots if each.kind in found.cases):
        if firsts.setdefault(case := found.cases[snapshot.kind], snapshot) is not snapshot:
            repeats.append((case, snapshot))
    return [*firsts.items(), *repeats]


def _unsaved(case: Case, dropped: Counter[Drop], log: Log) -> Iterator[Gap]:
    size, count, less = size_text(log.tally.most_bytes), log.tally.most_saved, "trace less with --skip and --steps"
    reasons = {
        Drop.SIZE: f"the values did not fit in {size}; raise --max-size, or {less}",
        Drop.COUNT: f"a trace keeps the values of {count:,} launches at most; {less}",
        Drop.UNREADABLE: "Paddle could not copy a tensor to the host",
        Drop.DISK_FULL: "the disk was full",
    }
    counts = {reasons[why]: launches for why, launches in dropped.items()}
    counts["the kernel raised an error, or did not return"] = case.count - len(case.launches) - dropped.total()
    dtype = "".join(case.dtypes or ())
    return (Gap(case.kernel, launches, reason, dtype, case.name) for reason, launches in counts.items() if launches > 0)
