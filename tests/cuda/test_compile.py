"""Every kernel, with a card's launch sizes: right on the emulator, and assembled for sm_80 and sm_90."""

import re
import subprocess
import sys
from pathlib import Path

from phi_run.backends.emulator.device import gpu
from phi_run.backends.native.toolkit import toolkit
from phi_run.conformance.execute.loading import check_backend
from phi_run.conformance.inputs.scope import CORE, matches, shipped_suites
from phi_run.conformance.inputs.suite import Selection, built_in_signatures
from phi_run.conformance.judge.records import Verdict
from phi_run.conformance.judge.trial import Settings, Trial
from phi_run.conformance.kernels import SPECS

DOUBLE = ("float64", "complex128")
SAMPLE = (
    *(f"{glob}:float32" for glob in ("add*", "mv*", "reshape*", "empty_like*", "embedding*", "dropout", "cross*")),
    *("mv:bfloat16", "mv:float64", "add:int8", "add:complex64", "silu_grad:bfloat16", "layer_norm:float16"),
    *(
        "matmul:float32",
        "transpose:float32",
        "tril:bool",
        "uniform:float32",
        "flash_attn*:bfloat16",
        "*rotary*g:float16",
    ),
)


def local_bytes(ptx, target, folder):
    (folder / "kernel.ptx").write_text(ptx)
    words = [*toolkit().nvcc, "-cubin", f"-arch={target}", "-Xptxas=-v", "kernel.ptx"]
    log = subprocess.run(words, cwd=folder, capture_output=True, text=True, check=True).stderr
    return [int(each) for each in re.findall(r"(\d+) bytes (?:stack frame|spill)", log)]


def defined_kernels():
    modules = [module for name, module in sys.modules.items() if name.startswith("phi_run.backends.cuda.")]
    jitted = [each for module in modules for each in vars(module).values() if type(each).__name__ == "CUDADispatcher"]
    return {each for each in jitted if not each.targetoptions.get("device")}


def test_every_kernel_compiles_cleanly_and_is_right(cuda_extra, sweep, tmp_path, monkeypatch):
    from phi_run.backends.cuda import execute
    from phi_run.backends.cuda.backend import register
    from phi_run.backends.cuda.launch import card_tuning
    from phi_run.backends.cuda.program import Programs

    device, compiled, launched, ptx_of = gpu(emulated=True), {}, [], execute.ptx_of
    runner = execute.Runner(device)
    monkeypatch.setattr(execute, "ptx_of", lambda *given: compiled.setdefault(given[:2], ptx_of(*given)))

    def recording(launches):
        run, keys = (
            runner(launches),
            [(each.kernel, tuple(map(execute._numba_type, each.arguments))) for each in launches],
        )
        return lambda arrays: (launched.extend(compiled[key] for key in keys), run(arrays))

    backend = register("cuda", Programs(device, card_tuning(132), recording))
    check_backend(backend, SPECS)
    core = {(name, dtype) for name in shipped_suites()[CORE].kernels for dtype in SPECS[name].prototype.dtypes}
    assert set(backend.kernels) >= core
    chosen = {pair for pair in backend.kernels if sweep or any(matches(":".join(pair), glob) for glob in SAMPLE)}
    selection, tried = Selection([Path(__file__).with_name(name) for name in ("variants.yaml", "training.yaml")]), set()
    for case, dtypes in selection.select(built_in_signatures()):
        for dtype in (each for each in dtypes if (case.kernel, each) in chosen):
            where = case.kernel, case.name, dtype
            launched.clear()
            tried.add((case.kernel, dtype))
            # A second trial replays the first one's program, on other values at other addresses.
            for seed in (0, 1) if dtype == "float32" else (0,):
                outcome = Trial(backend, SPECS[case.kernel], case, dtype, Settings(seed)).run(thorough=False)
                assert outcome.verdict is Verdict.PASS, (where, outcome)
            code = "".join(launched)
            assert code or case.kernel.startswith("empty_like"), where
            if dtype not in DOUBLE or case.kernel.startswith(("mv", "addmm")):
                assert (".f64" in code) == (dtype in DOUBLE), where
            # A complex64 that is broadcast along the last axis has runs of only 8 bytes.
            if "wide" in case.name and not (dtype == "complex64" and case.name.endswith(("rows", "single"))):
                assert re.search(r"(ld|st)\.global[.\w]*\.(v4\.[bfu]32|v2\.[bfu]64)", code), where
    assert tried == chosen
    assert {kernel for kernel, _ in compiled} >= defined_kernels()
    for (kernel, _), ptx in compiled.items():
        for target in ("sm_80", "sm_90"):
            assert local_bytes(ptx, target, tmp_path) == [0, 0, 0], f"{kernel.__name__} has a stack frame or spills"
        alignments = set(re.findall(r"\.extern \.shared \.align (\d+)", ptx))
        assert alignments <= {"8" if kernel.__name__ == "scan_tiles" else "16"}, kernel.__name__
