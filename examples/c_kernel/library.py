"""Compiles mv_grad.c on import, so that an edit always takes effect. With a build of your own, just load its .so."""

import ctypes
import os
import subprocess
import tempfile
from pathlib import Path

with tempfile.TemporaryDirectory() as folder:
    source = Path(__file__).with_name("mv_grad.c")
    subprocess.run([os.environ.get("CC", "cc"), "-O3", "-shared", "-fPIC", source, "-o", f"{folder}/k.so"], check=True)
    mv_grad_f32 = ctypes.CDLL(f"{folder}/k.so").mv_grad_f32

mv_grad_f32.argtypes = [ctypes.c_int64] * 2 + [ctypes.c_void_p] * 5
mv_grad_f32.restype = None
