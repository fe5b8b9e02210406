"""The covering design: what grows, what meets, and that it is the same wherever it is made."""

import itertools
from itertools import combinations
from math import prod

import numpy as np
import pytest

from phi_run.backends.prototype import Kind
from phi_run.conformance.files.case import Listed, Series
from phi_run.conformance.inputs.design import store
from phi_run.conformance.inputs.design.covering import design
from phi_run.conformance.kernels import SPECS
from phi_run.conformance.language import in_pairs

from .judging import cases_of, failures, numpy_kernel

AN_AXIS = "it names axes, of which there are at most 9"
A_HEAD = "it is the size of a head, which PHI's flash and decoding kernels take up to 256"
CHOICES = "it counts the experts of one token, of which models take a few"
FLASH = "flash_attn flash_attn_grad flash_attn_unpadded flash_attn_unpadded_grad flashmask_attention"
AVERAGING = "fake_quantize_moving_average_abs_max fake_quantize_dequantize_moving_average_abs_max"
PLAIN, PAGED = "masked_multihead_attention", "block_multihead_attention"
METHODS = ("linear", "bilinear", "trilinear", "nearest", "bicubic", "legacy_bilinear", "legacy_nearest")
RESIZING = [
    name + end for name in ("interp_antialias", *(f"{each}_interp" for each in METHODS)) for end in ("", "_grad")
]
#: The integer attributes that no call takes past 256, and why.
NEVER_LONG = {
    **dict.fromkeys(("axis", "axes", "axis_scalar", "dim", "dims", "perm", "begin_norm_axis"), AN_AXIS),
    **dict.fromkeys(("start_axis", "stop_axis", "decrease_axis", "decrease_axes", "none_axes", "sparse_dim"), AN_AXIS),
    **dict.fromkeys(("axis1", "axis2", "dim1", "dim2"), AN_AXIS),
    ("assign_value", "shape"): "it is the shape of `values`, which are written out one by one",
    **{(kernel, "n"): "it is an order, whose factorial must fit float32" for kernel in ("polygamma", "polygamma_grad")},
    "infer_flags": "it has no effect",
    **dict.fromkeys(("x_num_col_dims", "y_num_col_dims", "in_num_col_dims"), AN_AXIS),
    **dict.fromkeys(("x_batch_size_dim", "out_batch_size_dim"), AN_AXIS),
    **dict.fromkeys(("fused_unsqueeze2_axes", *(f"fused_transpose_{of}" for of in ("x", "y", "out"))), AN_AXIS),
    **{f"fused_reshape_{of}": "it keeps or infers each extent but the count of heads" for of in ("x", "y", "out")},
    **dict.fromkeys(("dst_place_type", "src_layout", "dst_layout"), "it names a place or a layout"),
    **dict.fromkeys(("concated_shapes", "concated_ranks"), "it has no effect"),
    "size_of_dtype": "it is the bytes of an element",
    "quant_round_type": "it names a way to round",
    "math_sm_count": "it has no effect",
    **{(kernel, "arch"): "it names a GPU" for kernel in ("weight_quantize", "weight_only_linear")},
    **{(f"weight_{end}", "group_size"): "it is 64 or 128" for end in ("quantize", "dequantize", "only_linear")},
    **{(kernel, "k"): CHOICES for kernel in ("moe_gate_dispatch", "moe_gate_dispatch_grad")},
    ("top_p_sampling", "k"): "it is at most 20",
    (PLAIN, "rotary_emb_dims"): "it is 0, 1 or 2",
    "align_mode": "it is 0 or 1",
    "sampling_ratio": "its square counts the samples of each bin, of which models take a few",
    **{(name, "out_d"): "x has no depth" for name in RESIZING if not name.startswith(("trilinear", "nearest"))},
    **{(name, "out_h"): "x has no height" for name in RESIZING if name.startswith("linear")},
    **{(name, "groups"): "only 1 is specified" for name in ("conv3d_coo", "conv3d_coo_grad")},
    "quant_axis": AN_AXIS,
    **dict.fromkeys(("bit_length", "quant_bits"), "it is at most 16"),
    **dict.fromkeys(("round_type", "reduction"), "it names one of a few modes"),
    **dict.fromkeys(("qmin", ("rnn", "seed"), ("rnn_grad", "seed")), "it has no effect"),
    **{(f"{kernel}_grad", "blank"): "it has no effect" for kernel in ("warpctc", "warprnnt")},
    **dict.fromkeys(("num_layers", "power_iters"), "it counts passes, of which models take a few"),
    "decimals": "10 to such a power is past the range of float32",
    ("set_value", "shape"): "it is the shape of `values`, which are written out one by one",
}
#: The extents of inputs that no call takes past 256, by their place from the end, and why.
NEVER_LONG_EXTENTS = {
    (kernel, extent): reason
    for kernels, extents, reason in [
        ("sparse_coo_tensor sparse_coo_tensor_grad", [("indices", -2)], "it counts the sparse dims"),
        ("sparse_coo_tensor_grad", [("indices", -1)], "it is fitted to the entries of out_grad, which do grow"),
        (f"{FLASH} flashmask_attention_grad", [("q", -1), ("k", -1), ("v", -1)], A_HEAD),
        ("flash_attn_qkvpacked flash_attn_qkvpacked_grad", [("qkv", -1)], A_HEAD),
        (PLAIN, [("cache_kv", -1), ("bias", -1), ("rotary_tensor", -1)], A_HEAD),
        (PAGED, [("key_cache", -1), ("rope_emb", -1)], A_HEAD),
        (f"{FLASH} flash_attn_qkvpacked", [("fixed_seed_offset", -1)], "it is a seed and an offset"),
        ("flashmask_attention flashmask_attention_grad", [("startend_row_indices", -1)], "it is 1, 2 or 4"),
        (PLAIN, [("cache_kv", -5), ("src_mask", -2), *(("rotary_tensor", -at) for at in (2, 3, 5))], "it is 1 or 2"),
        (PAGED, [("tgt_mask", -2), *(("rope_emb", -at) for at in (2, 4, 5))], "it is 1 or 2"),
        ("moe_combine moe_combine_grad moe_gate_dispatch_grad", [("combine_weights", -1)], CHOICES),
        ("moe_permute moe_unpermute", [("expert_routemap_topk", -1)], CHOICES),
        ("fused_dropout_add_grad", [("seed_offset", -1)], "it is a seed and an offset"),
        ("fp8_gemm_blockwise", [("bias", -1), ("pre_gelu", -1), ("workspace", -1)], "it is not read"),
        *((f"fused_rotary_position_embedding{end}", [("sin", -4), ("cos", -4)], "it is 1") for end in ("", "_grad")),
        (" ".join(RESIZING), [("out_size", -1), ("size_tensor", -1), ("scale_tensor", -1)], "it counts axes of x"),
        ("grid_sample grid_sample_grad", [("grid", -1)], "it counts axes of x"),
        ("affine_grid affine_grid_grad", [("input", -1), ("input", -2), ("output_grad", -1)], "it is 2, 3 or 4"),
        ("nms roi_align roi_align_grad roi_pool roi_pool_grad", [("boxes", -1)], "a box has 4 sides"),
        ("box_coder psroi_pool psroi_pool_grad", [("prior_box", -1), ("target_box", -1), ("rois", -1)], "it is 4"),
        ("conv3d_coo_grad maxpool_coo_grad", [("rulebook", -1), ("rulebook", -2)], "it is fitted to x's entries"),
        ("gather_nd gather_nd_grad", [("index", -1)], "it counts axes of x"),
        ("depthwise_conv2d depthwise_conv2d_grad", [("filter", -3)], "a group has one channel"),
        ("matmul_double_grad matmul_triple_grad", [("x", -5), ("ddx", -5), ("d_dx", -5)], "it is 1, as in matmul"),
        ("matmul_double_grad matmul_triple_grad", [("y", -6), ("ddy", -6), ("d_dy", -6)], "it is 1, as in matmul"),
        ("matmul matmul_grad", [("x", -5), ("y", -6)], "it is 1, and broadcasts against an extent that grows"),
        ("legacy_matmul legacy_matmul_grad", [("x", -5), ("y", -6)], "it is 1, as in matmul"),
        ("fc", [("bias", -2)], "it is 1"),
        ("scatter_nd_add scatter_nd_add_grad", [("index", -1)], "it counts axes of x"),
        ("set_value_with_tensor", [("values", -4)], "it is a leading 1, which is dropped"),
        ("as_complex increment", [("x", -1)], "it is 2, or 1"),
        ("increment", [("x", -2)], "it is 1"),
        ("fill_diagonal_tensor", [("y", -2)], "it is 1 where a form names y, which otherwise grows with x"),
        ("fill_diagonal", [("x", -3), ("x", -4)], "past rank 2 all extents are equal"),
        ("fill_diagonal_grad", [("out_grad", -3), ("out_grad", -4)], "past rank 2 all extents are equal"),
        ("accuracy multiplex multiplex_grad shard_index", [("label", -1), ("ids", -1), ("input", -1)], "it is 1"),
        ("arange_tensor range_tensor", [("start", -1), ("end", -1), ("step", -1)], "it is 1"),
        ("linspace logspace", [("start", -1), ("stop", -1), ("number", -1), ("base", -1)], "it is 1"),
        ("sequence_mask", [("max_len_tensor", -1)], "it is 1"),
        ("bilinear", [("bias", -2)], "it is 1"),
        ("fused_softmax_mask", [("mask", -3)], "it is 1"),
        ("hinge_loss hinge_loss_grad", [("logits", -1), ("labels", -1), ("loss_grad", -1)], "it is 1"),
        ("log_loss log_loss_grad", [("input", -1), ("label", -1), ("out_grad", -1)], "it is 1"),
        (f"{AVERAGING} moving_average_abs_max_scale", [("in_state", -1), ("in_accum", -1)], "it is 1"),
        ("fake_quantize_range_abs_max", [("iter", -1)], "it is 1"),
        ("prelu prelu_grad", [("alpha", -at) for at in (1, 2, 4)], "it is 1, or fitted to x, which does grow"),
        ("quantize_linear dequantize_linear", [("scale", -1)], "it is 1, or fitted to x, which does grow"),
        ("full_with_tensor", [("value", -1)], "it is 1"),
        ("expand expand_grad", [("x", -5)], "it is 1, and is expanded to an extent that grows"),
    ]
    for kernel in kernels.split()
    for extent in extents
}


def longest(spec):
    """For each integer attribute, and each axis of each input that a form names, the most that a call has."""
    found = {name: 0 for name, attr in spec.signature.attrs.items() if attr.kind in (Kind.INT, Kind.INTS)}
    named = {name.partition("[")[0] for form in spec.signature.forms for name in form.shapes}
    found |= {name: 0 for name, attr in spec.signature.attrs.items() if attr.kind is Kind.SCALAR and not attr.probes}
    for case in (case for case in cases_of(spec.name) if case.generated):
        for name in found.keys() & spec.signature.attrs.keys():
            value = case.attrs.get(name, spec.signature.defaults[name])
            found[name] = max(found[name], *np.abs(np.ravel(value)).tolist(), 0)
        for name in named & case.inputs.keys():
            source = case.inputs[name].items[0] if isinstance(case.inputs[name], Listed) else case.inputs[name]
            shape = getattr(source, "shape", None) or ()
            for back, extent in enumerate(shape[::-1], 1):
                found[name, -back] = max(found.get((name, -back), 0), extent)
    return found


def test_every_extent_and_integer_attribute_grows(sampled):
    excused = {*NEVER_LONG, *NEVER_LONG_EXTENTS}
    short = [name for name, most in longest(sampled).items() if most <= 256]
    assert not [name for name in short if name not in excused and (sampled.name, name) not in excused]


@pytest.mark.parametrize("name", ["gaussian", "tile", "expand", "pool2d"])
def test_another_value_of_an_attribute_makes_no_vast_call(name):
    sizes, right = [], numpy_kernel(name)

    def kernel(ctx, **given):
        frozen = {key: tuple(each) if isinstance(each, list) else each for key, each in given.items()}
        sizes.extend([SPECS[name].lineage.work(frozen), *map(prod, SPECS[name].validate(frozen).values())])
        return right(ctx, **given) if max(sizes) <= 1 << 22 else None

    assert not list(failures(name, kernel, "float32", lambda case: case.series is Series.ARGUMENTS))
    assert 0 < max(sizes) <= 1 << 22


@pytest.mark.parametrize("name", ["mv_grad", "matmul_grad", "layer_norm_grad", "conv2d_grad"])
def test_each_set_of_outputs_meets_a_call_with_no_extent_of_1(name):
    first = SPECS[name].signature.input_names[0]
    cases = [case for case in cases_of(name) if case.generated and case.dtypes is None]
    full = [case for case in cases if min(case.inputs[first].shape, default=0) > 1]
    assert {case.outputs for case in full} == {case.outputs for case in cases} != {None}


def test_an_attribute_may_have_the_name_of_another_factor():
    assert "values" in SPECS["set_value"].signature.attrs
    assert any(case.name.startswith("special-") for case in cases_of("set_value"))


def test_every_dtype_gets_every_class_of_probe():
    cases = [case for case in cases_of("add_grad") if case.generated]
    for dtype in SPECS["add_grad"].signature.dtypes:
        mine = [case for case in cases if dtype in (case.dtypes or [dtype])]
        assert {case.series for case in mine} == {*Series, None} - {Series.OVERFLOW}
        ranks = {len(case.inputs["dout"].shape) for case in mine}
        assert ranks == set(range(10)) and any("1048577" in case.name for case in mine)
        assert {case.outputs for case in mine} == {None, ("dx",), ("dy",)}


def test_every_three_conditions_of_a_product_meet():
    """Counted from the cases alone, for matrices."""
    levels = {
        "few": lambda n: n > 2,
        "warp": lambda n: n > 32,
        "odd": lambda n: n % 2 and n > 1,
        "whole": lambda n: n % 8 == 0,
    }
    met = set()
    for case in (case for case in cases_of("matmul") if case.generated and case.name.startswith(("tail", "tile"))):
        x, y = (case.inputs[name].shape for name in "xy")
        if min(len(x), len(y)) > 1:
            extents = {"x rows": x[-2], "x columns": x[-1], "y columns": y[-1]}
            facts = [(name, level) for name, n in extents.items() for level, holds in levels.items() if holds(n)]
            met |= set(itertools.combinations(facts, 3))
    for wanted in itertools.product(levels, repeat=3):
        assert tuple(zip(("x rows", "x columns", "y columns"), wanted, strict=True)) in met


def test_a_design_is_the_same_made_again_read_back_or_after_damage(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setattr(store, "_path", store._path.__wrapped__)
    made = design(SPECS["mv"])
    assert store.built_in_design.__wrapped__("mv") == made
    [path] = tmp_path.rglob("mv-*.json")
    assert store.built_in_design.__wrapped__("mv") == made
    path.write_bytes(path.read_bytes()[:100])
    assert store.built_in_design.__wrapped__("mv") == made


@pytest.mark.parametrize("sizes", [(2, 2), (6, 6, 4, 5, 2, 2, 2, 3), (1, 8, 3), (3, 3, 3, 3, 3)])
def test_in_pairs_lets_every_two_values_meet_in_few_rows(sizes):
    rows = list(in_pairs(*map(range, sizes)))
    for one, other in combinations(range(len(sizes)), 2):
        assert len({(row[one], row[other]) for row in rows}) == sizes[one] * sizes[other]
    assert len(rows) <= 2 * prod(sorted(sizes)[-2:])
