"""Every kernel, compiled and assembled for sm_80 and sm_90, and judged on the mock card."""

from phi_run.conformance.inputs.scope import CORE, shipped_suites
from phi_run.conformance.kernels import SPECS

DOUBLE = ("float64", "complex128")
SCAN = "scan_tiles"
SAMPLE = (
    *(f"{glob}:float32" for glob in ("add*", "mv*", "reshape*", "empty_like*", "embedding*", "dropout", "cross*max")),
    *("mv:bfloat16", "mv:float64", "add:int8", "add:complex64", "silu_grad:bfloat16", "layer_norm:float16"),
)


# One test, since xdist could build a shared fixture once in each of its workers.
def test_every_kernel_compiles_cleanly_and_is_right_on_the_mock_card(cuda_extra, script, sweep):
    report = script("compile_variants.py", *(["*"] if sweep else SAMPLE))
    rows, compiled = report["rows"], report["compiled"]
    assert [row for row in rows if row["verdict"] != "pass"] == []
    core = {(name, dtype) for name in shipped_suites()[CORE].kernels for dtype in SPECS[name].prototype.dtypes}
    assert set(map(tuple, report["registered"])) >= core
    assert {(row["kernel"], row["dtype"]) for row in rows} == set(map(tuple, report["chosen"]))
    assert {each["name"] for each in compiled} >= set(report["defined"])

    for each in compiled:
        assert [build["target"] for build in each["builds"].values()] == ["sm_80", "sm_90a"]
        for build in each["builds"].values():
            assert build["local_bytes"] == [0, 0, 0], f"{each['name']} has a stack frame or spills"
            assert set(build["shared_alignments"]) <= {8 if each["name"] == SCAN else 16}, each["name"]

    for row in rows:
        builds = [build for at in row["launched"] for build in compiled[at]["builds"].values()]
        assert builds or row["kernel"].startswith("empty_like"), row
        if row["dtype"] not in DOUBLE:
            assert not any(build["float64"] for build in builds), row
        elif row["kernel"].startswith(("mv", "addmm")):
            assert any(build["float64"] for build in builds), row
        # A complex64 that is broadcast along the last axis has runs of only 8 bytes.
        if "wide" in row["case"] and not (row["dtype"] == "complex64" and row["case"].endswith(("rows", "single"))):
            assert any(build["wide_access"] for build in builds), row
