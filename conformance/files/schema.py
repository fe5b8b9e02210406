"""A JSON Schema of case files, by which an editor completes and checks them."""

from collections.abc import Collection, Iterable
from enum import StrEnum
from typing import Any

from ...backends.dtypes import ALIASES, DTYPES
from ...backends.prototype import Attr, Input, Kind, Output
from ...backends.tensors import Layout
from ..spec.signature import Signature
from .case import Draw, Order, Pattern, Refusal

Schema = dict[str, Any]

_TEXT: Schema = {"type": ["string", "number"]}
_WHOLE: Schema = {"type": "integer", "minimum": 0}
# YAML 1.1 reads 1e-5 as text, and every version reads nan and 1+2j so.
_NUMBER: Schema = {"type": ["number", "string"], "pattern": r"^\(?[-+ ]*(\.?\d|\.?[iI][nN][fF]|\.?[nN][aA][nN])"}


def _ref(name: str) -> Schema:
    return {"$ref": f"#/definitions/{name}"}


def _mapping(properties: Schema, *required: str) -> Schema:
    kind = "object" if required else ["object", "null"]
    return {"type": kind, "properties": properties, "required": list(required), "additionalProperties": False}


def _one_or_list(item: Schema) -> Schema:
    return {"anyOf": [item, {"type": "array", "items": item}]}


def _choice(kind: type[StrEnum]) -> Schema:
    return {"enum": [each.value for each in kind]}


def _dtype(names: Collection[str]) -> Schema:
    return {"enum": [alias for alias, name in ALIASES.items() if name in names]}


_TENSOR_KEYS = {
    "shape": _one_or_list(_WHOLE),
    "layout": _choice(Layout),
    **dict.fromkeys(("data", "values", "indices", "crows", "cols", "fill"), _ref("numbers")),
    **dict.fromkeys(("file", "key"), _TEXT),
    **dict.fromkeys(("nnz", "density"), _NUMBER),
    "index_dtype": {"enum": ["int32", "int64", "bool"]},
    "dense_dims": _WHOLE,
    "draw": _choice(Draw),
    "pattern": _choice(Pattern),
    "order": _choice(Order),
}
_SHARED = {
    "numbers": {"anyOf": [_NUMBER, {"type": "boolean"}, {"type": "array", "items": _ref("numbers")}]},
    "tensor": {"if": {"type": ["object", "null"]}, "then": _mapping(_TENSOR_KEYS), "else": _ref("numbers")},
    "tensors": _mapping({"list": {"type": "array", "items": _ref("tensor")}, **_TENSOR_KEYS}),
    "tags": _one_or_list(_TEXT),
}
_KINDS: dict[Kind, Schema] = {
    Kind.BOOL: {"type": "boolean"},
    Kind.INT: {"type": "integer"},
    Kind.STRING: {"type": "string"},
    Kind.INTS: _one_or_list({"type": "integer"}),
    Kind.STRINGS: _one_or_list({"type": "string"}),
    Kind.SCALARS: _one_or_list(_NUMBER),
    Kind.SCALAR: {"anyOf": [_NUMBER, {"type": "boolean"}]},
    Kind.DTYPE: {"enum": [*_dtype(DTYPES)["enum"], None]},
}


def _attribute(attr: Attr) -> Schema:
    schema = {"enum": list(attr.probes)} if attr.kind is Kind.STRING and attr.probes else _KINDS.get(attr.kind, _NUMBER)
    return schema | {"description": f"A {attr.kind}" + f"; by default {attr.default}" * (attr.default is not None)}


def _tensors(tensors: Iterable[Input | Output]) -> Schema:
    return {each.name: _ref("tensors" if each.listed else "tensor") for each in tensors}


def _document(signature: Signature) -> Schema:
    """What depends on the kernel."""
    expect = _mapping(_tensors(signature.outputs) | {"error": _choice(Refusal), "message": _TEXT})
    inherited = {
        "dtypes": _one_or_list(_dtype(signature.dtypes)),
        "backends": {"type": ["object", "null"], "additionalProperties": expect},
    }
    case = {
        **inherited,
        "inputs": _mapping(_tensors(signature.inputs)),
        "input_dtypes": _mapping({each.name: _dtype(each.mix.dtypes) for each in signature.inputs if each.mix}),
        "attrs": _mapping({name: _attribute(attr) for name, attr in signature.attrs.items()}),
        "outputs": _one_or_list({"enum": list(signature.output_names)}),
        "expect": expect,
    }
    return {"properties": {**inherited, "cases": {"items": {"properties": case}}}}


def case_schema(signatures: Iterable[Signature]) -> Schema:
    """Of one document. Draft 7 is the latest that all editors read."""
    kernels = {each.name: each for each in signatures}
    inherited = {"dtypes": {}, "backends": {}, "tags": _ref("tags")}
    tensors = {"type": "object", "additionalProperties": {"anyOf": [_ref("tensor"), _ref("tensors")]}}
    faults = dict.fromkeys(("modified", "unmade"), _ref("tags"))
    launch = _mapping({"number": _WHOLE, "inputs": tensors, "outputs": tensors, **faults}, "number")
    case = {
        "name": _TEXT,
        **inherited,
        **{key: {} for key in ("inputs", "input_dtypes", "attrs", "outputs", "expect")},
        "tolerance": _mapping({"rtol": _NUMBER, "atol": _NUMBER}),
        "repeat": _WHOLE,
        "count": _WHOLE,
        "unrecovered": _ref("tags"),
        "launches": {"type": "array", "items": launch},
    }
    kernel = {"enum": list(kernels), "enumDescriptions": [each.summary for each in kernels.values()]}
    cases = {"type": "array", "items": _mapping(case, "name")}
    keys = {"kernel": kernel, **inherited, "cases": cases, "trace": {"type": "object"}}
    return {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "phi-run case file",
        **_mapping(keys, "kernel", "cases"),
        "patternProperties": {r"^(x-|\.|_)": {}},
        "allOf": [
            {"if": {"properties": {"kernel": {"const": name}}, "required": ["kernel"]}, "then": _document(each)}
            for name, each in kernels.items()
        ],
        "definitions": _SHARED,
    }
