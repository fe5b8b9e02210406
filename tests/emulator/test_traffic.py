"""`kernel --traffic`, on accesses whose counts follow from the rules of sectors and banks."""

import re

import pytest

pytestmark = pytest.mark.usefixtures("cuda_extra")
SOURCE = """
__global__ void squares(const float* x, float* out) {
  __shared__ float tile[32][32];
  const int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
  const float own = x[warp * 32 + lane];
  tile[lane][warp] = own;
  __syncthreads();
  const float turned = tile[warp][lane];
  out[lane * 32 + warp] = turned * turned;
}
extern "C" void square(const float* x, float* out) { squares<<<1, 1024>>>(x, out); }
"""
GLUE = """
from phi_run.backends import Backend
from phi_run.backends.cuda import CudaLibrary

library = CudaLibrary("mine.cu", emulated=True)
backend = Backend("mine", device=library.device)

@backend.kernel("square", dtypes=["float32"])
def square(ctx, x):
    library.square(x, out := ctx.empty(x.shape, x.dtype))
    return out
"""


def table(ran):
    assert ran.code == 0, ran.out + ran.err
    rows = re.findall(r"(?m)^  (\S+:\d+|total) +([\d, ]+)$", ran.out)
    return {place: [int(each.replace(",", "")) for each in counts.split()] for place, counts in rows}


def test_each_line_gets_its_own_counts(phi, write):
    write("mine.cu", SOURCE)
    ran = phi("kernel", "square", "--backend", write("mine.py", GLUE), "--shape", "x=1024", "--traffic")
    assert table(ran) == {
        "mine.cu:5": [32, 4096, 4096, 0, 0, 0],
        "mine.cu:6": [0, 0, 0, 0, 32, 32 * 31],
        "mine.cu:8": [0, 0, 0, 0, 32, 0],
        "mine.cu:9": [32, 4096, 32 * 32 * 32, 32, 0, 0],
        "total": [64, 8192, 36864, 32, 64, 992],
    }


def test_our_transpose_is_coalesced_and_free_of_conflicts(phi):
    ran = phi("kernel", "transpose", "--backend", "cuda:sim", "--shape", "x=64x96", "--attr", "axis=[1,0]", "--traffic")
    _, used, moved, uncoalesced, shared, conflicts = table(ran)["total"]
    assert used == moved == 2 * 4 * 64 * 96 and shared and not (uncoalesced or conflicts)


def test_a_backend_that_is_not_emulated_is_refused(phi):
    ran = phi("kernel", "square", "--backend", "cpu:numpy", "--traffic")
    assert ran.code == 2 and "emulated backend" in ran.err
