"""A trace on disk: its case file, and the folder of its tensors."""

import itertools
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from ...backends.prototype import Input, Output
from ...backends.tensors import nbytes_of
from ...conformance.files.case import Case, Launch, Listed, Source, Stored
from ...conformance.files.casefile import cases_text
from ...conformance.files.tensorfile import npz_bytes
from ...conformance.kernels import SPECS
from ...reports.files import write_atomically
from ...reports.traces import Values
from .cases import Traced
from .log import Log, Seen, Slot, Snapshot


class _Store:
    """Writes each tensor once into `draft`, which will be renamed to `folder`."""

    def __init__(self, log: Log, draft: Path, folder: Path) -> None:
        self._log, self._draft, self._folder = log, draft, folder
        self._files: dict[Seen, Stored] = {}
        self.nbytes = 0

    def launch(self, case: Case, snapshot: Snapshot) -> Launch | None:
        """Views of one array become a file each, so the limit on the size is checked again."""
        signature = SPECS[case.kernel].signature
        inputs = dict(_stored(signature.inputs, snapshot.inputs))
        outputs = dict(_stored(signature.outputs, snapshot.outputs))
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
        return Launch(snapshot.launch, sources, {name: self._file(seen) for name, seen in outputs.items()})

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


def _stored(tensors: Sequence[Input | Output], slots: Sequence[Slot]) -> Iterator[tuple[str, Seen]]:
    for each, slot in zip(tensors, slots, strict=False):
        for at, seen in enumerate(slot):
            if seen and seen.stored:
                yield f"{each.name}[{at}]" if each.listed else each.name, seen


def save(found: Traced, log: Log, scratch: Path, path: Path, heading: Sequence[str]) -> Values | None:
    """The tensors get a folder that is new, since a copy of an earlier trace may still name the old one."""
    names = (path.with_name(f"{path.stem}{f'-{n}' if n > 1 else ''}.values") for n in itertools.count(1))
    folder = next(name for name in names if not name.exists() and name != path)
    (draft := scratch / "tensors").mkdir()
    store, launches = _Store(log, draft, folder), defaultdict(list)
    for snapshot in (each for each in log.snapshots if each.kind in found.cases):
        if launch := store.launch(case := found.cases[snapshot.kind], snapshot):
            launches[case].append(launch)
    text = cases_text([replace(case, launches=tuple(launches[case])) for case in found.distinct], path.parent, heading)
    if saved := sum(map(len, launches.values())):
        draft.rename(folder)
    write_atomically(path, text.encode())
    return Values(folder, saved, store.nbytes) if saved else None
