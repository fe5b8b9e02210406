"""Sparse and graph kernels: patterns that are free, other right answers, wrong ones, and real matrices."""

import numpy as np
import pytest

from phi_run.backends import Backend, Coo, InvalidArgument
from phi_run.backends.numpy import entries, gather, graph, sparse_axes, sparse_binary
from phi_run.backends.tensors import Layout
from phi_run.conformance.files.case import Case, Stored
from phi_run.conformance.judge.records import Verdict
from phi_run.conformance.judge.trial import Settings, Trial
from phi_run.conformance.kernels import SPECS
from phi_run.runner import call

from .judging import failures, numpy_kernel, plain, small

add = sparse_binary.FORMULAS["add_sparse_sparse"]
multiply = sparse_binary.FORMULAS["multiply_sparse_sparse"]


def only(x, kept):
    return Coo(np.ascontiguousarray(x.indices[:, kept]), x.values[kept], x.shape)


def without_zeros(x):
    return only(x, x.values.any(tuple(range(1, x.values.ndim))))


def in_both(x, y, out):
    return only(out, np.isin(entries.keys(out), np.intersect1d(entries.keys(x), entries.keys(y))))


def first_writer_wins(x, index, updates, overwrite):
    return gather.scatter(x, *(each[::-1] if index.ndim else each for each in (index, updates)), overwrite)


def max_from_zero(x, sources, targets, kind, size):
    out, counts = graph.send_u_recv(x, sources, targets, kind, size)
    return np.maximum(out, 0) if kind == "MAX" else out, counts


HONEST = {
    "a sum that is not merged": (
        "add_coo_coo",
        lambda x, y: Coo(np.hstack([y.indices, x.indices]), np.concatenate([y.values, x.values]), x.shape),
    ),
    "a sum without its cancelled entries": ("add_coo_coo", lambda x, y: without_zeros(add(x, y))),
    "a product on the intersection": ("multiply_coo_coo", lambda x, y: in_both(x, y, multiply(x, y))),
    "the first writer wins": ("scatter", first_writer_wins),
}
WRONG = {
    "a sum on the intersection": ("add_coo_coo", lambda x, y: in_both(x, y, add(x, y)), "has no entry at"),
    "a slice with wrong indices": (
        "slice_coo",
        lambda x, *bounds: (lambda out: Coo(out.indices // 2, out.values, out.shape))(
            sparse_axes.slice_sparse(x, *bounds)
        ),
        "should not be there",
    ),
    "coalescing that drops cancelled entries": (
        "coalesce_coo",
        lambda x: without_zeros(add(x, only(x, slice(0)))),
        "entries missing",
    ),
    "a conversion that loses the order": (
        "csr_to_coo",
        lambda x: only(call("csr_to_coo", "cpu:numpy", x=x), slice(None, None, -1)),
        "out of order",
    ),
    "a maximum that starts from 0": ("send_u_recv", max_from_zero, "every wrong element is 0"),
    "a scatter that adds to x": (
        "scatter",
        lambda x, index, updates, overwrite: (
            gather.scatter(x * overwrite, index, updates, overwrite) + x * (not overwrite)
        ),
        "elements are off",
    ),
}


@pytest.mark.parametrize("way", HONEST)
def test_another_right_answer_passes(way, sweep):
    name, function = HONEST[way]
    assert not list(failures(name, plain(name, function), "float32", lambda case: sweep or small(case)))


@pytest.mark.parametrize("fault", WRONG)
def test_a_wrong_answer_fails_and_is_named(fault):
    name, function, words = WRONG[fault]
    assert any(words in message for _, message in failures(name, plain(name, function), "float32"))


def test_a_wrong_pattern_has_a_picture(phi, write, tmp_path):
    write(
        "mine.py",
        """
        import numpy as np
        from phi_run.backends import Backend, Coo

        backend = Backend("mine")

        @backend.kernel("transpose_coo", ["float32"])
        def transpose(ctx, x, perm):
            return Coo(np.array([[0, 1, 2], [0, 1, 1]]), x.values.copy(), (3, 2))
        """,
    )
    ran = phi(
        "diff",
        "transpose_coo",
        "--case",
        "two-by-three",
        "--backend",
        "mine.py",
        "--backend",
        "cpu:numpy",
        "--html",
        "a.html",
    )
    assert ran.code == 1 and "entries missing: 1, extra: 1" in ran.out and "  |o.|\n  |-+|\n  |.o|\n" in ran.out
    assert tmp_path.joinpath("a.html").read_text().count("<rect x=") == 6


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("coo_to_dense", {"x": Coo(np.array([[3]]), np.ones(1), (3,))}),
        ("gather", {"x": np.ones(3), "index": np.array([-4])}),
        ("send_u_recv", {"x": np.ones(3), "src_index": np.array([0]), "dst_index": np.array([-1])}),
        ("segment_pool", {"x": np.ones(2), "segment_ids": np.array([-1, 0])}),
        ("sparse_coo_tensor", {"values": np.ones(1), "indices": np.array([[2]]), "shape": [2]}),
    ],
)
def test_an_index_out_of_range_is_refused(name, arguments):
    with pytest.raises(InvalidArgument):
        call(name, **arguments)


def test_each_kernel_with_a_sparse_input_takes_a_real_matrix(shared, sweep):
    files = sorted(shared.glob("matrices/*.mtx")) if sweep else [shared / "matrices/lp_afiro.mtx"]
    channelled = ("add_coo_dense", "batch_norm_coo", "conv3d_coo", "maxpool_coo")
    # A Matrix Market file has no dense dim for add_coo_dense to add along, or for the channels of a layer.
    for spec in (spec for spec in SPECS.values() if not spec.name.startswith(channelled)):
        for name in [each.name for each in spec.signature.inputs if each.layout is not Layout.DENSE][:1]:
            for file in files:
                dtype, backend = "complex64" if file.stem == "young1c" else "float32", Backend("under-test")
                if dtype in spec.signature.dtypes:
                    backend.kernel(spec.name, [dtype])(numpy_kernel(spec.name))
                    outcome = Trial(
                        backend, spec, Case(spec.name, "file", {name: Stored(file)}), dtype, Settings()
                    ).run(False)
                    assert outcome.verdict is Verdict.PASS, (spec.name, file.name)
