import os
import zlib

from phi_run.conformance.kernels import SPECS

#: `make sweep` sets this. Without it, the costly tests take a twentieth of the kernels.
SWEEP = bool(os.environ.get("PHI_RUN_SWEEP"))


def pytest_generate_tests(metafunc):
    """`spec` is every kernel in turn, and `sampled` some of them."""
    if "spec" in metafunc.fixturenames:
        metafunc.parametrize("spec", SPECS.values(), ids=list(SPECS))
    if "sampled" in metafunc.fixturenames:
        names = [name for name in SPECS if SWEEP or zlib.crc32(name.encode()) % 20 == 0]
        metafunc.parametrize("sampled", [SPECS[name] for name in names], ids=names)
