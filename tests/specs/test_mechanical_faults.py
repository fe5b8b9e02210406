"""Faults made mechanically from `cpu:numpy` fail the suite of every kernel, with no code for any one of them."""

from functools import partial

import numpy as np

from phi_run.backends.dtypes import DTYPES, is_floating
from phi_run.backends.prototype import Kind
from phi_run.backends.tensors import Layout, map_arrays, values_of, with_values
from phi_run.conformance.claims.valid import Valid
from phi_run.conformance.inputs.arguments import Binder
from phi_run.conformance.inputs.instances import usual_dtype
from phi_run.conformance.judge.judge import Judge
from phi_run.conformance.spec.evaluation import evaluate

from .judging import cases_of, failures, numpy_kernel, small

NARROWER = {"float32": "bfloat16", "float64": "float32", "complex128": "complex64", "int64": "int32", "int32": "int16"}
#: Right kernels: a sorted topk is an unsorted one, each writer may get the row, and x serves in place of y − bias.
NO_FAULT = {
    "topk": "sorted held at its default",
    # `cpu:numpy` sorts stably either way.
    "argsort": "stable held at its default",
    "scatter_grad": "overwrite held at its default",
    # Repeated indices may add up either way.
    "index_elementwise_get_grad": "accumulate held at its default",
    "group_norm_grad": "bias dropped",
}
#: Arguments that only choose which outputs are made, or their dtype, which the context tells too; or allow more error.
UNREAD = {
    **{name: ["dtype"] for name in ("cummax", "cummin", "unique", "unique_raw", "unique_consecutive")},
    "searchsorted": ["out_int32"],
    "norm": ["is_test"],
    "eigvalsh": ["is_test"],
    "lu_unpack": ["unpack_ludata", "unpack_pivots"],
    "one_hot_raw": ["dtype"],
    "qr_grad": ["mode"],
    "fft_r2c_grad": ["onesided"],
    "stft_grad": ["onesided"],
    "svd_grad": ["full_matrices"],
    "fused_bias_act": ["compute_dtype"],
    "fused_linear_param_grad_add": ["multi_precision", "has_bias"],
    "fp8_fp8_half_gemm_fused": ["output_dtype"],
    "fp8_quant_blockwise": ["return_transpose_only"],
    # Only float8 tokens have a scale, and the faults are made in bfloat16.
    "moe_permute": ["do_gather", "using_ue8m0_scale", "scale"],
    "moe_unpermute": ["use_mix_precision"],
}


def on_values(change, tensor):
    if isinstance(tensor, list):
        return [change(each) for each in tensor]
    return None if tensor is None else with_values(tensor, change(np.asarray(values_of(tensor))))


def with_output(right, signature, name, change):
    def kernel(ctx, **arguments):
        outputs = right(ctx, **arguments)
        if len(signature.outputs) == 1:
            return on_values(change, outputs)
        both = zip(signature.output_names, outputs, strict=True)
        return tuple(on_values(change, tensor) if output == name else tensor for output, tensor in both)

    return kernel


def scaled(array):
    return np.asarray(array * np.float32(1 + 2.0**-14), array.dtype)


def last_changed(array):
    array = array.copy()
    last = array.reshape(-1)[-1:]
    last[...] = ~last if array.dtype == bool else last + (1 + abs(last) / 16).astype(array.dtype)
    return array


def narrowed(right, signature, dtype):
    def through(array):
        return array.astype(DTYPES[NARROWER[dtype]]).astype(array.dtype) if array.dtype == dtype else array

    def kernel(ctx, **arguments):
        inputs = {name: on_values(through, arguments[name]) for name in signature.input_names}
        outputs = right(ctx, **{**arguments, **{name: map_arrays(np.asarray, each) for name, each in inputs.items()}})
        return (
            tuple(on_values(through, each) for each in outputs)
            if isinstance(outputs, tuple)
            else on_values(through, outputs)
        )

    return kernel


def held(right, name, value, ctx, **arguments):
    return right(ctx, **{**arguments, name: value})


def specified_outputs(spec, dtype):
    """For each output that has values to judge in some case, its dtype and whether any of them is not zero."""
    found = {}
    for case in (case for case in cases_of(spec.name) if case.generated and small(case) and not case.dtypes):
        arguments = Binder(spec, case, dtype, 0).first()
        judge = Judge(spec, arguments) if arguments.leaves else None
        for name, leaf in arguments.leaves.items():
            windows = [window for part in judge.parts(name) for _, window in part.windows()]
            if isinstance(claim := judge.expected[name], Valid) and (example := claim.example(None)).size:
                found[leaf.output] = leaf.dtype, example.any() or found.get(leaf.output, (0, False))[1]
            elif name in spec.returned or any(np.isfinite(window.bound).any() for window in windows):
                nonzero = name in spec.returned or any(window.value.any() for window in windows)
                found[leaf.output] = leaf.dtype, nonzero or found.get(leaf.output, (0, False))[1]
        if len(found) == len(spec.signature.outputs) and all(nonzero for _, nonzero in found.values()):
            break
    return found


def tells_apart(spec, dtype):
    """Whether narrowing changes the right answer for any bit pattern that is tried. It never does for isnan."""
    signature, rng = spec.signature, np.random.default_rng(0)
    if spec.name in ("one_hot", "one_hot_raw", "indices_coo"):
        # One reads only small indices, and the other no values.
        return False
    if spec.name in ("eye", "is_empty", "numel", "shape", "shape64", "shard_index", "tril_indices", "triu_indices"):
        # They give only 0 and 1, or counts and indices that int32 holds.
        return False
    if spec.name == "accuracy" and dtype == "float64":
        # It reads no values, and gives float32.
        return False
    if spec.name == "eig_grad" and "complex" not in dtype:
        # All its tensors are complex.
        return False
    if not signature.pointwise or signature.attrs or len(signature.inputs) > 1:
        return True
    patterns = np.frombuffer(rng.bytes(1 << 18), DTYPES[dtype])
    patterns = np.concatenate([patterns, patterns << 4 * patterns.itemsize]) if "int" in dtype else patterns
    narrow = patterns.astype(DTYPES[NARROWER[dtype]]).astype(dtype)
    first, second = (evaluate(spec, {signature.input_names[0]: x}, DTYPES[dtype], rng) for x in (patterns, narrow))
    return any(not np.array_equal(first[name], second[name]) for name in first)


def faults(spec):
    """By name: the wrong kernel, its dtype, and which cases may show it."""
    signature, right = spec.signature, numpy_kernel(spec.name)
    dtype, anywhere = usual_dtype(signature.dtypes), lambda case: True
    outputs, unread = specified_outputs(spec, dtype), UNREAD.get(spec.name, ())
    for name, (own, nonzero) in outputs.items():
        yield f"the last of {name} changed", with_output(right, signature, name, last_changed), dtype, anywhere
        if nonzero and is_floating(own) and own.itemsize > 2:
            yield f"{name} scaled", with_output(right, signature, name, scaled), dtype, anywhere
    for wide in (
        each for each in NARROWER if each in signature.dtypes and any(nonzero for _, nonzero in outputs.values())
    ):
        if tells_apart(spec, wide):
            yield f"{wide} run in {NARROWER[wide]}", narrowed(right, signature, wide), wide, anywhere
    for name, attr in signature.attrs.items():
        if not attr.inert and not attr.required and name not in unread:
            default = signature.handed({**dict.fromkeys(signature.attrs, ()), name: attr.default})[name]
            wrong = partial(held, right, name, default)
            if (
                attr.kind is Kind.DTYPE
                and len(signature.outputs) == 1
                and signature.outputs[0].layout is not Layout.DENSE
            ):
                # `cpu:numpy` takes the dtype of its values from the context.
                wrong = with_output(wrong, signature, None, lambda array: array.astype(dtype))
            yield f"{name} held at its default", wrong, dtype, lambda case, name=name: name in case.attrs
    for each in signature.inputs:
        if each.optional and each.name in signature.read_by(signature.output_names) and each.name not in unread:
            yield f"{each.name} dropped", partial(held, right, each.name, None), dtype, anywhere


def test_every_fault_fails(sampled):
    spec = sampled
    with np.errstate(all="ignore"):
        made = (each for each in faults(spec) if each[0] != NO_FAULT.get(spec.name))
        missed = [name for name, *fault in made if not next(failures(spec.name, *fault), None)]
    assert not missed


def test_the_kernel_that_they_are_made_from_passes(sampled, sweep):
    for dtype in sampled.signature.dtypes if sweep else [usual_dtype(sampled.signature.dtypes)]:
        cheap = lambda case: sweep or (small(case) and len(case.name) % 3 == 0)  # noqa: E731
        assert not list(failures(sampled.name, numpy_kernel(sampled.name), dtype, cheap))
