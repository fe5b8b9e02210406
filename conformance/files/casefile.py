"""Case files, read and written."""

import os
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

import yaml

from ...backends.dtypes import dtype_name
from ...backends.errors import UsageError, unknown
from ...backends.names import canonical
from ..claims.parts import Tolerance
from ..spec.forms import slot
from ..spec.signature import Signature
from .case import Case, Expectation, Generated, Launch, Listed, Refusal, Stored, Written
from .coverage import Coverage, plain_coverage
from .notation import choice, read_source, write_source
from .yamlfile import Fields, read_documents

T = TypeVar("T")

SUFFIXES = (".yaml", ".yml", ".json")
_INHERITED = ("dtypes", "backends", "tags")
_CASE_KEYS = ("name", "inputs", "input_dtypes", "attrs", "outputs", "expect", "tolerance", "repeat", *_INHERITED)
_TRACED_KEYS = ("count", "unrecovered", "launches")
_FAULTS = ("modified", "unmade")


def case_files(paths: Sequence[Path]) -> list[Path]:
    """These files, and the YAML files below these folders, each once."""
    found: dict[str, Path] = {}
    for path in paths:
        try:
            files = sorted(_files_below(path)) if path.is_dir() else [path]
        except OSError as error:
            raise UsageError(f"{error.filename}: {error.strerror}") from None
        if not files:
            raise UsageError(f"{path}: the folder has no case files ({', '.join(SUFFIXES)})")
        for file in files:
            found.setdefault(os.path.realpath(file), file)
    return list(found.values())


def _files_below(root: Path) -> Iterator[Path]:
    """Links are followed last, so that a folder keeps its own name. A link to a folder above it is a loop."""
    waiting, seen = deque([root]), set()
    while waiting:
        folder = waiting.popleft()
        real = folder.resolve()
        if real in seen:
            continue
        seen.add(real)
        for entry in sorted(entry for entry in folder.iterdir() if not entry.name.startswith(".")):
            if entry.is_dir() and not entry.is_symlink():
                waiting.appendleft(entry)
            elif entry.is_dir():
                if entry.resolve() not in (*real.parents, *root.resolve().parents):
                    waiting.append(entry)
            elif entry.suffix.lower() in SUFFIXES and entry.is_file():
                yield entry
            elif entry.suffix.lower() in ("", *SUFFIXES) and not entry.exists():
                raise UsageError(f"{entry}: the link to {entry.readlink()} is broken, so its cases cannot be run")


def read_cases(path: Path, signatures: Mapping[str, Signature]) -> list[Case]:
    return cases_in(read_documents(path), path, signatures)


def cases_in(documents: Sequence[Any], path: Path, signatures: Mapping[str, Signature]) -> list[Case]:
    cases: dict[tuple[str, str], Case] = {}
    for document in documents:
        if not isinstance(document, Fields):
            raise UsageError(f"{path}:{getattr(document, 'line', 1)}: a case file is a mapping of `kernel` and `cases`")
        for case in _read_document(document, path, signatures):
            first = cases.setdefault((case.kernel, case.name), case)
            if first is not case:
                raise UsageError(f"{path}:{case.line}: the case name {case.name!r} is also used on line {first.line}")
    if not cases:
        raise UsageError(f"{path}:1: the file has no cases")
    return list(cases.values())


def _at(fields: Fields, key: str, read: Callable[..., T], *arguments: Any) -> T:
    try:
        return read(*arguments)
    except UsageError as error:
        fields.refuse(key, str(error))


def _read_document(document: Fields, path: Path, signatures: Mapping[str, Signature]) -> Iterator[Case]:
    # A key that starts with "x-", "." or "_" is a place to keep anchors.
    spare = [key for key in document if key.startswith(("x-", ".", "_"))]
    document.only(["kernel", "cases", "trace", *_INHERITED, *spare])
    document.need("kernel", "cases")
    signature = signatures.get(document.text("kernel"))
    if signature is None:
        document.refuse("kernel", unknown("kernel", document.text("kernel"), signatures))
    if not isinstance(document["cases"], list) or not all(isinstance(each, Fields) for each in document["cases"]):
        document.refuse("cases", "`cases` must be a list of mappings, each starting with `- name:`")
    dtypes, backends = _dtypes(document, signature), _backends(document, signature, path)
    for fields in document["cases"]:
        fields.only((*_CASE_KEYS, *_TRACED_KEYS))
        if not fields.text("name"):
            fields.refuse("name", "the case has no `name`")
        inputs, attrs = fields.fields("inputs"), fields.fields("attrs")
        inputs.only(signature.input_names, f"input of {signature.name}")
        for name, value in attrs.items():
            _at(attrs, name, signature.attribute, name, value)
        chosen = attrs.get(signature.chooser) and (dtype_name(attrs[signature.chooser]),)
        if chosen:
            _at(attrs, str(signature.chooser), signature.require_dtype, *chosen)
        outputs = fields.names("outputs")
        wanted = _at(fields, "outputs", signature.wanted, outputs)
        expect = _expectation(fields, "expect", signature, path)
        for name in expect.outputs:
            if name not in wanted:
                fields["expect"].refuse(name, f"{name} is expected, but is not among the case's `outputs`")
        yield Case(
            signature.name,
            fields.text("name"),
            {name: read_source(inputs, name, path.parent) for name in inputs},
            {name: list(value) if isinstance(value, list) else value for name, value in attrs.items()},
            None if outputs is None else wanted,
            expect,
            backends | _backends(fields, signature, path),
            _dtypes(fields, signature) or dtypes or chosen or None,
            frozenset([*(document.names("tags") or ()), *(fields.names("tags") or ())]),
            _tolerance(fields),
            fields.amount("repeat", whole=True, most=100_000) or 1,
            file=path,
            line=fields.line,
            count=fields.amount("count", whole=True) or 0,
            unrecovered=_unrecovered(fields, signature),
            launches=tuple(_launches(fields, signature, path.parent)),
            input_dtypes=_input_dtypes(fields, signature),
        )


def _input_dtypes(parent: Fields, signature: Signature) -> dict[str, str]:
    fields = parent.fields("input_dtypes")
    fields.only(signature.input_names, f"input of {signature.name}")
    found = {name: _at(fields, name, dtype_name, fields.text(name)) for name in fields}
    for name, dtype in found.items():
        mix = signature.mix_of(name)
        if not mix or dtype not in mix.dtypes:
            others = f", or {' or '.join(mix.dtypes)}" if mix else ""
            fields.refuse(name, f"{name} of {signature.name} has only its usual dtype{others}")
    return found


def _unrecovered(fields: Fields, signature: Signature) -> tuple[str, ...]:
    names = fields.names("unrecovered") or ()
    for name in (name for name in names if name not in signature.attrs):
        fields.refuse("unrecovered", unknown(f"attribute of {signature.name}", name, signature.attrs))
    return tuple(name for name in names if name not in fields.fields("attrs"))


def _launches(parent: Fields, signature: Signature, folder: Path) -> Iterator[Launch]:
    listed = parent.get("launches") or []
    if not isinstance(listed, list) or not all(isinstance(each, Fields) for each in listed):
        parent.refuse("launches", "`launches` must be a list of mappings, each starting with `- number:`")
    for fields in listed:
        fields.only(["number", "inputs", "outputs", *_FAULTS])
        fields.need("number")
        inputs, outputs = fields.fields("inputs"), fields.fields("outputs")
        inputs.only(signature.input_names, f"input of {signature.name}")
        tensors = [
            {name: read_source(each, name, folder, present=False) for name in each} for each in (inputs, outputs)
        ]
        for name, source in tensors[1].items():
            _at(outputs, name, signature.wanted, [slot(name)[0]])
            if not isinstance(source, Written | Stored):
                outputs.refuse(name, f"the launch's {name} needs values")
        faults = (tuple(fields.names(key) or ()) for key in _FAULTS)
        yield Launch(fields.amount("number", whole=True), *tensors, *faults)  # type: ignore


def _dtypes(fields: Fields, signature: Signature) -> tuple[str, ...] | None:
    written = fields.names("dtypes")
    if written is None:
        return None
    names = tuple(dict.fromkeys(_at(fields, "dtypes", dtype_name, name) for name in written))
    if not names:
        fields.refuse("dtypes", "`dtypes` is empty; leave it out for all")
    for name in names:
        _at(fields, "dtypes", signature.require_dtype, name)
    return names


def _backends(parent: Fields, signature: Signature, path: Path) -> dict[str, Expectation]:
    fields = parent.fields("backends")
    return {canonical(name): _expectation(fields, name, signature, path) for name in fields}


def _expectation(parent: Fields, key: str, signature: Signature, path: Path) -> Expectation:
    fields = parent.fields(key)
    fields.only([*signature.output_names, "error", "message"], f"output of {signature.name}")
    outputs = {}
    for name in (name for name in fields if name in signature.output_names):
        source = read_source(fields, name, path.parent)
        if "error" in fields:
            fields.refuse(name, "expect an `error` or outputs, not both")
        items = source.items if isinstance(source, Listed) else [source]
        if all(isinstance(item, Written | Stored) for item in items):
            outputs[name] = source
        elif isinstance(source, Generated) and source.fill is not None and source.shape is not None:
            outputs[name] = _at(fields, name, Written.filled, source.shape, source.fill)
        else:
            fields.refuse(name, f"the expected {name} needs values; leave it out to judge it by the reference")
    if fields:
        fields.need(*(["error"] if "message" in fields or "error" in fields else []))
    return Expectation(outputs, choice(fields, "error", Refusal), fields.text("message"))


def _tolerance(parent: Fields) -> Tolerance | None:
    fields = parent.fields("tolerance")
    fields.only(["rtol", "atol"])
    return Tolerance(fields.amount("rtol") or 0.0, fields.amount("atol") or 0.0) if fields else None


def case_text(case: Case, folder: Path, comment: str) -> str:
    """A case file that holds this one case, for a file in `folder`."""
    return cases_text([case], folder, [comment])


def cases_text(cases: Sequence[Case], folder: Path, comments: Sequence[str], coverage: Coverage | None = None) -> str:
    """A document for each kernel and its dtypes, whose cases must expect the same of particular backends."""
    documents: dict[tuple[str, Any], dict[str, Any]] = {}
    for case in cases:
        backends = {name: _plain_expectation(each, folder) for name, each in case.backends.items()}
        head = _filled({"kernel": case.kernel, "dtypes": list(case.dtypes or ()), "backends": backends})
        if coverage and not documents:
            head = {"trace": plain_coverage(coverage)} | head
        documents.setdefault((case.kernel, case.dtypes), head | {"cases": []})["cases"].append(_plain(case, folder))
    heading = "".join(f"# {''.join(char if char.isprintable() else ' ' for char in line)}\n" for line in comments)
    return heading + yaml.dump_all(
        documents.values(), Dumper=_Dumper, sort_keys=False, default_flow_style=None, width=116
    )


def _filled(fields: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in fields.items() if value}


def _written(sources: Mapping[str, Any], folder: Path) -> dict[str, Any]:
    return {name: write_source(source, folder) for name, source in sources.items()}


def _plain_expectation(each: Expectation, folder: Path) -> dict[str, Any]:
    return _written(each.outputs, folder) | _filled({"error": each.error and each.error.value, "message": each.message})


def _plain(case: Case, folder: Path) -> dict[str, Any]:
    launches = [
        {"number": each.number, "inputs": _written(each.inputs, folder), "outputs": _written(each.outputs, folder)}
        | _filled({key: list(getattr(each, key)) for key in _FAULTS})
        for each in case.launches
    ]
    fields = {
        "name": case.name,
        "count": case.count,
        "inputs": _written(case.inputs, folder),
        "input_dtypes": dict(case.input_dtypes),
        "attrs": {name: list(value) if isinstance(value, tuple) else value for name, value in case.attrs.items()},
        "unrecovered": list(case.unrecovered),
        "outputs": list(case.outputs or ()),
        "repeat": case.repeat if case.repeat > 1 else None,
        "expect": _plain_expectation(case.expect, folder),
        "launches": launches,
    }
    return _filled(fields)


class _Dumper(yaml.SafeDumper):
    """Writes each tensor on one line, and no anchors."""

    def ignore_aliases(self, data: Any) -> bool:
        return True

    def represent_dict(self, data: Any) -> yaml.MappingNode:
        tensor = "shape" in data and not isinstance(data["shape"], dict)
        return self.represent_mapping("tag:yaml.org,2002:map", data, flow_style=tensor or None)


_Dumper.add_representer(dict, _Dumper.represent_dict)
_Dumper.add_representer(complex, lambda dumper, number: dumper.represent_str(str(number).strip("()")))
