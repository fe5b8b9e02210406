"""From the text of flags to the library's records."""

import re
import shlex
import sys
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from ..backends.dtypes import NAMES, dtype_name
from ..backends.errors import UsageError, unknown
from ..backends.prototype import DtypeRule, Input, Kind, Output
from ..backends.tensors import Layout
from ..conformance.files.case import Case, Generated, Listed, Source, Stored
from ..conformance.files.casefile import SUFFIXES
from ..conformance.files.declared import read_declared
from ..conformance.files.notation import read_source
from ..conformance.files.tensorfile import KEYED, is_matrix_market, read_tensor
from ..conformance.files.yamlfile import Fields, number, parse_documents
from ..conformance.gate.knownfile import read_known_failures
from ..conformance.inputs.instances import usual_dtype
from ..conformance.inputs.sources import slots
from ..conformance.inputs.suite import Signatures, find_cases, refusals, written_cases
from ..conformance.judge.records import KnownFailure
from ..conformance.judge.trial import Settings
from ..conformance.numerics.allowances import allowances
from ..conformance.spec.forms import Form, slot
from ..conformance.spec.signature import Signature
from .workers.process import DEFAULT_BACKEND, Conditions, Process
from .workers.session import Session


def open_session(
    backends: Sequence[str] | None,
    seed: int,
    allow: Sequence[str] | None,
    threads: int | None,
    jobs: int | None,
    timeout: float,
    timed: bool = False,
    started: Process | None = None,
) -> Session:
    conditions = started.conditions if started else Conditions.of_flags(threads, jobs, timeout, timed)
    return Session(backends or [DEFAULT_BACKEND], conditions, settings_of(seed, allow, conditions.threads), started)


def settings_of(seed: int, allow: Sequence[str] | None, threads: int = 1) -> Settings:
    files = [each for each in allow or () if each.lower().endswith(SUFFIXES)]
    declared = tuple(entry for file in files for entry in read_declared(Path(file)))
    named = allowances(listed([each for each in allow or () if each not in files]))
    return Settings(seed, threads, named, declared)


def listed(values: Iterable[str] | None) -> list[str]:
    """A repeatable flag may also hold several values between commas."""
    return list(dict.fromkeys(item.strip() for value in values or () for item in value.split(",")))


def dtype_names(names: Sequence[str] | None) -> list[str]:
    return list(dict.fromkeys(map(dtype_name, listed(names))))


def known_failures(paths: Sequence[Path] | None) -> tuple[KnownFailure, ...]:
    return tuple(entry for path in paths or () for entry in read_known_failures(path))


def shard_of(text: str | None) -> tuple[int, int] | None:
    if text is None:
        return None
    found = re.fullmatch(r"\s*(\d{1,5})\s*/\s*(\d{1,5})\s*", text)
    if not found or not 1 <= int(found[1]) <= int(found[2]):
        raise UsageError(f"--shard takes I/N with I from 1 to N, such as 1/4, not {text!r}")
    return int(found[1]), int(found[2])


def signature_of(name: str, signatures: Mapping[str, Signature]) -> Signature:
    if name not in signatures:
        raise UsageError(unknown("kernel", name, signatures))
    return signatures[name]


def this_command() -> str:
    return shlex.join(["phi-run", *sys.argv[1:]])


def pairs(
    flag: str, texts: Sequence[str] | None, known: Sequence[str], what: str, lists: Collection[str] = ()
) -> dict[str, str]:
    """Of the names that are `lists`, one tensor may be named too, as x[0]."""
    found: dict[str, str] = {}
    for text in texts or ():
        name, equals, value = (part.strip() for part in text.partition("="))
        if not equals:
            raise UsageError(
                f"{flag} takes NAME=VALUE, where NAME is one of {', '.join(known) or 'none'}; not {text!r}"
            )
        if name not in known and not (slot(name)[0] in lists and re.fullmatch(r"\[\d+]", slot(name)[1])):
            raise UsageError(unknown(what, name, known))
        if name in found:
            raise UsageError(f"{flag} gives {name} twice")
        found[name] = value
    return found


def _lists(tensors: Iterable[Input | Output]) -> list[str]:
    return [each.name for each in tensors if each.listed]


def _gathered(sources: Mapping[str, Any]) -> dict[str, Any]:
    """With x[0], x[1] and so on as the one list x."""
    whole = {name: source for name, source in sources.items() if not slot(name)[1]}
    for name, count in Counter(slot(name)[0] for name in sources if name not in whole).items():
        if name in whole:
            raise UsageError(f"{name} is given both whole and as {name}[N]")
        items = {f"{name}[{at}]": sources.get(f"{name}[{at}]") for at in range(count)}
        for key in (key for key, item in items.items() if item is None or isinstance(item, Listed)):
            raise UsageError(f"{key} must be given, as one tensor: a list counts from 0, with no gaps")
        whole[name] = Listed(tuple(sources[key] for key in items))
    return whole


def dumped_outputs(signature: Signature, texts: Sequence[str]) -> dict[str, Stored | Listed]:
    named = pairs("--output", texts, signature.output_names, f"output of {signature.name}", _lists(signature.outputs))
    return _gathered({name: stored(text) for name, text in named.items()})


def stored(text: str) -> Stored:
    """FILE, or FILE:KEY."""
    path = Path(text).expanduser()
    keyed = re.fullmatch(f"(.*?(?:{'|'.join(map(re.escape, KEYED))})):(.+)", str(path), re.IGNORECASE)
    source = Stored(Path(keyed[1]), keyed[2]) if keyed and not path.is_file() else Stored(path)
    if not source.path.is_file():
        raise UsageError(f"there is no file {source.path}")
    return source


def _extents(text: str) -> list[Any]:
    inner = text.strip("[]() ")
    return [
        number(part) if number(part) is not None else part
        for part in re.split(r"\s*[x×X,*]\s*|\s+", inner.rstrip(", "))
        if inner
    ]


def _source(name: str, text: str) -> Source:
    if (
        not (text[:1] in "[{" or number(text) is not None or text.lower() in ("null", "none"))
        or Path(text[:255]).is_file()
    ):
        return stored(text)
    fields = Fields(f"--input {name}", 1)
    fields[name] = None if text.lower() == "none" else next(iter(parse_documents(text, fields.path)), None)
    return read_source(fields, name, Path())


def _attribute(name: str, text: str, kind: Kind) -> Any:
    if kind in (Kind.INTS, Kind.SCALARS):
        return _extents(text)
    if kind is Kind.STRINGS and not text.startswith("["):
        return text.split(",") if text else []
    # YAML would read strings such as 1, null and [ij] as something else.
    if kind is Kind.STRING and not text.startswith(("'", '"')):
        return text
    return next(iter(parse_documents(text, f"--attr {name}")), text)


@dataclass(frozen=True)
class InputFlags:
    shapes: Sequence[str] | None = None
    nnz: Sequence[str] | None = None
    inputs: Sequence[str] | None = None
    attrs: Sequence[str] | None = None
    outputs: Sequence[str] | None = None

    def __bool__(self) -> bool:
        return any(vars(self).values())

    def case(self, name: str, signatures: Mapping[str, Signature], optional: bool = True) -> Case:
        """With `optional`, the usual optional inputs are generated too, unless the flags name one of them."""
        signature = signature_of(name, signatures)
        what, names, lists = f"input of {name}", signature.input_names, _lists(signature.inputs)
        inputs = {key: _source(key, text) for key, text in pairs("--input", self.inputs, names, what, lists).items()}
        for key, text in pairs("--shape", self.shapes, names, what, lists).items():
            extents = _extents(text)
            if key in inputs:
                raise UsageError(f"{key} has both --shape and --input")
            if not all(isinstance(extent, int) and extent >= 0 for extent in extents):
                raise UsageError(f"--shape takes extents such as {key}=4096x4096, or {key}=[] for rank 0; not {text!r}")
            inputs[key] = Generated(tuple(extents))
        inputs = _gathered(inputs)
        sparse = [each.name for each in signature.inputs if each.layout is not Layout.DENSE]
        for key, text in pairs("--nnz", self.nnz, sparse, f"sparse {what}").items():
            source = inputs.get(key, Generated())
            if not text.isdecimal() or not isinstance(source, Generated):
                raise UsageError(f"--nnz takes a whole number for a generated input, not {key}={text}")
            inputs[key] = replace(source, nnz=int(text))
        usual = next(iter(signature.forms), Form({}))
        optionals = [each.name for each in signature.inputs if each.optional and each.name not in usual.absent]
        if optional and all(inputs.get(key) is None for key in optionals):
            inputs = dict.fromkeys(optionals, Generated()) | inputs
        attrs = {}
        for key, text in pairs("--attr", self.attrs, list(signature.attrs), f"attribute of {name}").items():
            attrs[key] = _attribute(key, text, signature.attrs[key].kind)
            signature.attribute(key, attrs[key])
        if optional and not attrs and any(signature.attrs[key].required for key in usual.attrs):
            # The defaults may not suit the value that is made up for an attribute that has none.
            attrs = dict(usual.attrs)
        outputs = signature.wanted(listed(self.outputs)) if self.outputs else None
        backends = refusals(written_cases(signature, signatures))
        return Case(name, "command-line", inputs, attrs, outputs, backends=backends)


def one_case(
    name: str,
    paths: Sequence[Path],
    case_name: str | None,
    inputs: InputFlags,
    named_dtypes: Sequence[str] | None,
    signatures: Signatures,
) -> tuple[Case, list[str]]:
    """The case that `kernel` or `diff` runs, and its dtypes: one that exists, or else the one that the flags make."""
    signature = signature_of(name, signatures)
    if case_name is None and not paths:
        case = inputs.case(name, signatures)
    elif inputs:
        raise UsageError("--shape, --input and the like go with neither --case nor a case file")
    elif not paths and str(case_name).lower().endswith(SUFFIXES):
        raise UsageError(f"--case takes a case's name; give its file after the kernel's: {name} {case_name}")
    else:
        case, *more = find_cases(signature, case_name or "*", paths, signatures)
        if more:
            some = ", ".join(f"{each.name} ({each.file})" if paths else each.name for each in (case, *more[:4]))
            raise UsageError(f"choose one of {len(more) + 1} cases of {name} with --case, such as {some}")
    if case.dtypes and not named_dtypes:
        return case, [usual_dtype(case.dtypes)]
    dtypes = dtypes_for(signature, named_dtypes, case.inputs)
    return replace(case, dtypes=tuple(dtypes)) if named_dtypes else case, dtypes


def dtypes_for(signature: Signature, named: Sequence[str] | None, sources: Mapping[str, Source]) -> list[str]:
    """The named dtypes; else that of the files whose tensors have the kernel's; else float32, or the kernel's first."""
    if names := dtype_names(named):
        for name in names:
            signature.require_dtype(name)
        return names
    found = {}
    tensors = (each for each in (*signature.inputs, *signature.outputs) if each.dtype == DtypeRule.KERNEL)
    for name, source in (pair for each in tensors for pair in slots(each, sources.get(each.name))):
        if isinstance(source, Stored) and not is_matrix_market(source.path):
            dtype = read_tensor(source, name, ()).dtype
            if dtype.name == "uint16" and "uint16" not in signature.dtypes:
                raise UsageError(f"{source.path} holds uint16; if those are bfloat16's bits, pass --dtype bfloat16")
            found[name] = NAMES.get(dtype, dtype.name)
    if len(set(found.values())) > 1:
        each = ", ".join(f"{name} is {dtype}" for name, dtype in found.items())
        raise UsageError(f"the files differ in dtype ({each}); say which the kernel works in with --dtype")
    return [next(dtype for dtype in (*found.values(), "float32", *signature.dtypes) if dtype in signature.dtypes)]
