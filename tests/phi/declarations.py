"""The signatures of kernels that the CPU wheel does not register, from the headers that it ships."""

import re
from functools import cache
from pathlib import Path

import paddle

from phi_run.backends.prototype import Kind
from phi_run.runner.cli.header import ATTRS, parameters_of

INCLUDE = Path(paddle.__file__).parent / "include/paddle/phi"
#: Kernels whose function is not named after them.
FUNCTIONS = {"rms_norm_grad": "RMSNormBwd"}
#: Those with no header of their own, from pd_op.h, fused_backward.yaml or their .cu file: arguments, count of outputs.
LISTED = {
    "flash_attn_qkvpacked_grad": ("Tensor Tensor Tensor Tensor Tensor? Tensor float bool", 1),
    "flashmask_attention_grad": ("Tensor " * 8 + "float bool", 3),
    "fused_dropout_add_grad": ("Tensor Tensor Scalar bool str bool", 2),
    "fused_gemm_epilogue_grad": ("Tensor Tensor Tensor? Tensor bool bool str", 3),
    "fused_rotary_position_embedding_grad": ("Tensor? Tensor? Tensor? Tensor Tensor? Tensor? bool bool float", 3),
}
_TENSORS = {"Tensor": "Tensor", "optional<Tensor>": "Tensor?", "vector<Tensor>": "Tensor[]"}
_WORDS = {
    **{Kind.BOOL: "bool", Kind.INT: "int", Kind.FLOAT: "float", Kind.DOUBLE: "Double", Kind.SCALAR: "Scalar"},
    **{Kind.STRING: "str", Kind.INTS: "Ints", Kind.SCALARS: "Scalars", Kind.DTYPE: "Dtype"},
}


def _word(declared):
    plain = re.sub(r"\bconst\b|\w+::|Dense|[&*\s]", "", declared)
    return _TENSORS.get(plain) or ATTRS.get(plain, plain).partition(" = ")[0]


def _in_api(name):
    """The C++ API is generated from ops.yaml, and so is never stale. It hides intermediate outputs."""
    text = "".join((INCLUDE / "api/include" / each).read_text() for each in ("api.h", "fused_api.h"))
    pattern = rf"(?m)^PADDLE_API (.*?) {name}_?\((.*?)(, paddle::optional<[^=]*> predefined_out.*)?\);"
    if found := re.search(pattern, text):
        parameters = (each.partition("=")[0].strip() for each in re.sub(r"\{.*?\}", "", found[2]).split(","))
        return [_word(each.rpartition(" ")[0]) for each in parameters], found[1].count("Tensor")
    return None


@cache
def _headers():
    found = {}
    for path in sorted((INCLUDE / "kernels").rglob("*.h"), key=lambda path: len(path.parts)):
        for function in re.findall(r"\bvoid\s+(\w+?)Kernel\s*\(\s*const \w*Context", path.read_text()):
            found.setdefault(function.lower().replace("_", ""), path)
    return found


def _in_header(name):
    function = FUNCTIONS.get(name, name).lower().replace("_", "")
    if function not in _headers():
        return None
    types = [each.type for each in parameters_of(_headers()[function], function)]
    outputs = sum("*" in each and "const" not in each for each in types)
    return [_word(each) for each in types[: len(types) - outputs]], outputs


def disagreement(signature):
    """How a specification's argument types or count of outputs differ from PHI's, or None."""
    words, count = LISTED.get(signature.name, ("", 0))
    api = _in_api(signature.name)
    if not (declared := api or _in_header(signature.name) or (words and (words.split(), count))):
        return f"the wheel declares no {signature.name}"
    own = ["Tensor" + "[]" * each.listed + "?" * each.optional for each in signature.inputs]
    own += [_WORDS[each.kind] for each in signature.attrs.values() if not each.describes]
    if own != declared[0]:
        return f"PHI's takes {declared[0]}, not {own}"
    right = len(signature.outputs) >= declared[1] if api else len(signature.outputs) == declared[1]
    return None if right else f"PHI's has {declared[1]} outputs"
