"""A board that runs a Python backend's kernels. It reads an export by docs/export.md alone, not by phi-run's code."""

import json
from math import prod

import numpy as np

from phi_run.backends import Context, Coo, Csr, InvalidArgument, Unimplemented, Unsupported
from phi_run.backends.discovery import load_backend
from phi_run.backends.dtypes import DTYPES
from phi_run.backends.packing import packing
from phi_run.conformance.execute.loading import check_backend, specs_for

PARTS = {"coo": (Coo, ("indices", "values")), "csr": (Csr, ("crows", "cols", "values"))}
WORDS = {Unsupported: "unsupported", InvalidArgument: "invalid", Unimplemented: "unimplemented"}


def calls_in(folder):
    return json.loads((folder / "manifest.json").read_text())["calls"]


def named(call, prefix):
    """The arguments or outputs themselves, without their parts."""
    names = (key.partition(".")[2] for key in call if key.startswith(f"{prefix}."))
    return {name: call[f"{prefix}.{name}"] for name in names if name.isidentifier()}


def read(folder, call, key):
    if (entry := call[key]) is None:
        return None
    if "count" in entry:
        return [read(folder, call, f"{key}[{at}]") for at in range(entry["count"])]
    if "layout" in entry:
        kind, parts = PARTS[entry["layout"]]
        return kind(*(read(folder, call, f"{key}.{part}") for part in parts), entry["shape"])
    dtype, shape = DTYPES[entry["dtype"]], entry["shape"]
    if entry["dtype"] == "int4":
        dtype, shape = np.uint8, [*shape[:-1], *((extent + 1) // 2 for extent in shape[-1:])]
    assert entry["bytes"] == prod(shape) * np.dtype(dtype).itemsize
    return np.frombuffer(bytearray((folder / entry["file"]).read_bytes()), dtype).reshape(shape)


def write(folder, call, key, tensor):
    entry = call[key]
    if "count" in entry:
        for at, each in enumerate(tensor):
            write(folder, call, f"{key}[{at}]", each)
    elif "layout" in entry:
        for part in PARTS[entry["layout"]][1]:
            write(folder, call, f"{key}.{part}", getattr(tensor, part))
    else:
        (folder / entry["file"]).write_bytes(np.asarray(tensor).tobytes())


def attribute(value):
    if isinstance(value, list):
        return tuple(map(attribute, value))
    return float(value) if value in ("inf", "-inf", "nan") else value


def context(call, names):
    shapes, dtypes = dict.fromkeys(names), {}
    for name, entry in ((name, entry) for name, entry in named(call, "out").items() if entry):
        arrays = [call[f"out.{name}[{at}]"] for at in range(entry["count"])] if "count" in entry else [entry]
        found = [None if -1 in each["shape"] else tuple(each["shape"]) for each in arrays]
        shapes[name] = found if "count" in entry else found[0]
        dtypes[name] = DTYPES[call.get(f"out.{name}.values", arrays[0] if arrays else call)["dtype"]]
    wanted = tuple(dtypes)
    dtypes = dict.fromkeys(names, DTYPES[call["dtype"]]) | dtypes
    return Context(shapes, wanted, packing(np.empty), 1, dtypes, call["dtype"])


def run(folder, flag):
    backend = load_backend(str(flag))
    check_backend(backend, specs := specs_for(backend))
    for call in calls_in(folder):
        if not (kernel := backend.kernels.get((call["kernel"], call["dtype"]))):
            (folder / call["absent"]).touch()
            continue
        signature = specs[call["kernel"]].signature
        values = {name: read(folder, call, f"in.{name}") for name in named(call, "in")}
        values |= {name: attribute(value) for name, value in named(call, "attr").items()}
        try:
            with np.errstate(all="ignore"):
                made = kernel.function(context(call, signature.output_names), **signature.handed(values))
        except Exception as error:
            (folder / call["status"]).write_text(f"{WORDS.get(type(error), 'error')} {error}")
            continue
        for name, tensor in zip(signature.output_names, made if signature.outputs[1:] else [made], strict=True):
            if call[f"out.{name}"]:
                write(folder, call, f"out.{name}", tensor)
