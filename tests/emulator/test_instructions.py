"""Each instruction against the PTX ISA's definition, on edge values."""

import itertools
import random
import re
from functools import reduce
from math import isnan
from operator import and_, or_, xor

import mpmath
import numpy as np
import pytest

from phi_run.backends import Unsupported
from phi_run.backends.errors import DeviceFault

from . import ptx
from .definitions import TABLE
from .ptx import FORMATS, decoded, edges, encoded, signed, width

pytestmark = pytest.mark.usefixtures("cuda_extra")
ALL = 0xFFFFFFFF
VALUES = [(lane * 0x9E3779B1 + 5) % 2**32 for lane in range(32)]
FAMILIES = sorted({re.split(r"[. ]", text)[0] for text, *_ in TABLE})


@pytest.fixture
def run(tmp_path):
    def assembled(body, outputs, inputs, rows, **how):
        ptx.assemble(ptx.source(body, outputs, inputs, how.get("before", "")), tmp_path)
        return ptx.run(body, outputs, inputs, rows, **how)

    return assembled


@pytest.mark.parametrize("family", FAMILIES)
def test_a_threads_own_arithmetic_is_exact(family, sweep, tmp_path):
    forms, wrong = [each for each in TABLE if re.split(r"[. ]", each[0])[0] == family], []
    texts = [ptx.source(text, [result], operands) for text, result, operands, _ in forms]
    entries = (each.partition("64\n")[2].replace(" one(", f" one{at}(") for at, each in enumerate(texts[1:]))
    ptx.assemble(texts[0] + "".join(entries), tmp_path)
    for text, result, operands, definition in forms:
        rows = list(itertools.product(*map(edges, operands)))
        rows = random.Random(text).sample(rows, min(len(rows), 20_000 if sweep else 300))
        for row, (got,) in zip(rows, ptx.run(text, [result], operands, rows), strict=True):
            expected = definition(*row)
            right = (
                isnan(decoded(got, result))
                if expected is None
                else expected is ... or got == expected % (1 << width(result))
            )
            if not right:
                wrong.append(f"{text} of {[hex(each) for each in row]} is {got:#x}, not {expected and hex(expected)}")
                break
    assert not wrong


#: The function, a range, and the largest error that NVIDIA documents, as a function of the true value and its ulp.
APPROXIMATIONS = {
    "ex2.approx.f32": (lambda x: 2**x, -100, 100, lambda y, ulp: 2 * ulp),
    "lg2.approx.f32": (lambda x: mpmath.log(x, 2), 0.5, 2, lambda y, ulp: 2**-22),
    "rcp.approx.f32": (lambda x: 1 / x, 0.1, 1000, lambda y, ulp: ulp),
    "sqrt.approx.f32": (mpmath.sqrt, 0.1, 1000, lambda y, ulp: y * 2**-23),
    "rsqrt.approx.f32": (lambda x: x**-0.5, 0.1, 1000, lambda y, ulp: y * 2**-22.9),
    "sin.approx.f32": (mpmath.sin, -3.14, 3.14, lambda y, ulp: 2**-21.41),
    "cos.approx.f32": (mpmath.cos, -3.14, 3.14, lambda y, ulp: 2**-21.19),
    "tanh.approx.f32": (mpmath.tanh, -3, 3, lambda y, ulp: y * 2**-11),
    "tanh.approx.f16": (mpmath.tanh, -3, 3, lambda y, ulp: 2**-10.987),
    "ex2.approx.f16": (lambda x: 2**x, -10, 10, lambda y, ulp: y * 2**-9.9),
    "ex2.approx.ftz.bf16": (lambda x: 2**x, -10, 10, lambda y, ulp: y * 2**-7),
    "div.approx.f32": (lambda x: x / 3, 0.1, 1000, lambda y, ulp: 2 * ulp),
    "div.full.f32": (lambda x: x / 3, 0.1, 1000, lambda y, ulp: 2 * ulp),
}


@pytest.mark.parametrize("opcode", APPROXIMATIONS)
def test_an_approximation_errs_as_far_as_is_documented_and_no_further(opcode, run):
    (function, low, high, limit), type_ = APPROXIMATIONS[opcode], opcode.rpartition(".")[2]
    rows = [(encoded(float(x), type_),) for x in np.random.default_rng(0).uniform(low, high, 256)]
    body, shares = f"{opcode} d0, a{', 0f40400000' * opcode.startswith('div')};", []
    for (x,), (got,) in zip(rows, run(body, [type_], [type_], rows), strict=True):
        truth = float(function(mpmath.mpf(decoded(x, type_))))
        ulp = 2.0 ** (np.frexp(truth)[1] - 1 - FORMATS[type_][1])
        shares.append((decoded(got, type_) - truth) / limit(abs(truth), ulp))
    assert -1 <= min(shares) < -0.6 and 0.6 < max(shares) <= 1


def test_an_approximation_keeps_the_special_values(run):
    rows = [(encoded(x, "f32"),) for x in (-np.inf, -0.0, 0.0, np.inf, -1.0, 1e-40)]
    names = ("ex2", "lg2", "rsqrt", "tanh", "rcp")
    body = "".join(f"{name}.approx{'.ftz' * (name != 'tanh')}.f32 d{at}, a;" for at, name in enumerate(names))
    got = [[decoded(bits, "f32") for bits in row] for row in run(body, ["f32"] * 5, ["f32"], rows)]
    inf, nan = np.inf, np.nan
    expected = [[0, nan, nan, -1, 0], [1, -inf, -inf, 0, -inf], [1, -inf, inf, 0, inf], [inf, inf, 0, 1, 0]]
    np.testing.assert_array_equal(got[:4], expected)
    np.testing.assert_allclose(got[4:], [[0.5, nan, nan, -0.7616, -1], [1, -inf, inf, 1e-40, inf]], rtol=1e-3)


@pytest.mark.parametrize("mode", ["up", "down", "bfly", "idx"])
def test_a_shuffle(mode, run):
    settings = [(delta, 32 - size << 8 | 31 * (mode != "up")) for size in (32, 8, 2) for delta in (0, 1, 5, 31, 37)]
    rows, expected = [(value, *each) for each in settings for value in VALUES], []
    for (delta, limits), lane in itertools.product(settings, range(32)):
        first, delta = lane & limits >> 8, delta % 32
        last = first | limits & 31 & ~(limits >> 8)
        source = {
            "up": lane - delta,
            "down": lane + delta,
            "bfly": lane ^ delta,
            "idx": first | delta & ~(limits >> 8),
        }[mode]
        inside = source >= last if mode == "up" else source <= last
        expected.append((VALUES[source if inside else lane], inside))
    assert run(f"shfl.sync.{mode}.b32 d0|d1, a, b, c, -1;", ["b32", "pred"], ["b32"] * 3, rows) == expected


def test_votes_matches_and_reductions_are_among_the_lanes_of_a_mask(run):
    groups = [[lane for lane in range(32) if lane % 3 == rest] for rest in range(3)]
    values = [7 if lane % 3 == 0 else 2 * (lane % 2) if lane % 3 == 1 else VALUES[lane] for lane in range(32)]
    mask = lambda lanes: sum(1 << lane for lane in lanes)  # noqa: E731
    body = """and.b32 r0, a, 1; setp.ne.b32 p0, r0, 0;
        vote.sync.ballot.b32 d0, !p0, b; vote.sync.all.pred d1, p0, b; vote.sync.any.pred d2, p0, b;
        vote.sync.uni.pred d3, p0, b; match.any.sync.b32 d4, a, b; match.all.sync.b32 d5|d6, a, b;
        redux.sync.add.u32 d7, a, b; redux.sync.min.s32 d8, a, b; redux.sync.xor.b32 d9, a, b; elect.sync _|d10, b;"""
    outputs = ["b32", "pred", "pred", "pred", "b32", "b32", "pred", "b32", "b32", "b32", "pred"]
    got = run(body, outputs, ["b32", "b32"], [(values[lane], mask(groups[lane % 3])) for lane in range(32)])
    for lane, row in enumerate(got):
        group = groups[lane % 3]
        seen = [values[each] for each in group]
        odd, same = [each % 2 for each in seen], len(set(seen)) == 1
        assert row[:4] == (mask(each for each in group if not values[each] % 2), all(odd), any(odd), len(set(odd)) == 1)
        assert row[4:7] == (mask(each for each in group if values[each] == values[lane]), mask(group) * same, same)
        assert row[7:10] == (sum(seen) & ALL, min(seen, key=lambda each: signed(each, "s32")), reduce(xor, seen))
    assert sorted(lane % 3 for lane, row in enumerate(got) if row[10]) == [0, 1, 2]


def added(type_, flush=False):
    def add(old, b, _):
        values = [decoded(each, type_) for each in (old, b)]
        total = sum(0.0 * each if flush and abs(each) < 2**-126 else each for each in values)
        return encoded(0.0 * total if flush and abs(total) < 2**-126 else total, type_)

    return add


ATOMICS = {
    "add.u32": lambda old, b, _: old + b,
    "add.u64": lambda old, b, _: old + b,
    "min.s32": lambda old, b, _: min(signed(old, "s32"), signed(b, "s32")),
    "max.u64": lambda old, b, _: max(old, b),
    **{f"{each.__name__.rstrip('_')}.b32": lambda old, b, _, each=each: each(old, b) for each in (and_, or_, xor)},
    "exch.b64": lambda old, b, _: b,
    "inc.u32": lambda old, b, _: 0 if old >= b else old + 1,
    "dec.u32": lambda old, b, _: b if old == 0 or old > b else old - 1,
    "cas.b32": lambda old, b, c: c if old == b else old,
    "cas.b16": lambda old, b, c: c if old == b else old,
    "add.f32": added("f32", flush=True),
    "add.f64": added("f64"),
    "add.noftz.f16": added("f16"),
    "add.noftz.bf16": added("bf16"),
}


@pytest.mark.parametrize("operation", ATOMICS)
def test_an_atomic(operation, run):
    type_ = operation.rpartition(".")[2]
    rows = [(old, b, 9) for old, b in itertools.product(edges(type_), repeat=2)]
    body = f"atom.global.{operation} d0, [at+256], b{', c' * ('cas' in operation)}; ld.b{width(type_)} d1, [at+256];"
    for row, (old, new) in zip(rows, run(body, [type_] * 2, [type_] * 3, rows), strict=True):
        expected = ATOMICS[operation](*row)
        assert old == row[0], row
        if expected is None or (type_ in FORMATS and decoded(expected, type_) == 0):
            np.testing.assert_equal(abs(decoded(new, type_)), np.nan if expected is None else 0)
        else:
            assert new == expected % (1 << width(type_)), row


def test_loads_and_stores_in_each_space(run):
    before = ".const .align 4 .b8 table[8] = {1, 0, 0, 0, 254, 255, 255, 255}; .global .u32 counted = 40;"
    body = """.shared .align 16 .b8 tile[512]; .local .align 8 .b8 own[16];
        mov.u32 r0, tile; mad.lo.u32 r0, lane, 16, r0; st.shared.v4.b32 [r0], {a, lane, 3, a};
        red.shared.add.u32 [r0+8], 4; membar.cta; bar.warp.sync -1;
        xor.b32 r0, r0, 16; cvt.u64.u32 w0, r0; cvta.shared.u64 w0, w0; ld.v2.b32 {r1, d0}, [w0]; ld.b32 d1, [w0+8];
        st.local.b32 [own+4], a; ld.local.s8 d2, [own+7]; ld.local.u16 d3, [own+6]; ld.const.s32 d4, [table+4];
        isspacep.shared d5, w0; isspacep.global d6, w0; prefetch.global.L2 [at]; ldu.global.u32 d7, [counted];
        fence.acq_rel.gpu; nanosleep.u32 1; activemask.b32 d8;"""
    outputs = ["b32", "b32", "b32", "b32", "b64", "pred", "pred", "b32", "b32"]
    got = run(body, outputs, ["b32"], [(each,) for each in VALUES], before=before)
    top = [signed(each >> 24, "s8") & ALL for each in VALUES]
    assert got == [(lane ^ 1, 7, top[lane], VALUES[lane] >> 16, 2**64 - 2, 1, 0, 40, ALL) for lane in range(32)]


COPY = """.shared .align 16 .b8 tile[512]; mov.u32 r0, tile; mad.lo.u32 r0, lane, 16, r0; st.shared.b64 [r0], 77;
    cp.async.ca.shared.global [r0], [at+256], 8, b; cp.async.commit_group; {} ld.shared.b64 d0, [r0];"""


def test_an_asynchronous_copy_fills_with_zeros(run):
    rows = [(0x1122334455667788, count) for count in (0, 4, 8)]
    got = run(COPY.format("cp.async.wait_group 0;"), ["b64"], ["b64", "b32"], rows)
    assert got == [(0,), (0x55667788,), (0x1122334455667788,)]
    assert run(COPY.format("cp.async.wait_group 1;"), ["b64"], ["b64", "b32"], rows)[2] != got[2]


def test_branches_calls_and_barriers(run):
    before = """.func (.param .b32 out) twice(.param .b32 in) {
        .reg .b32 x; ld.param.b32 x, [in]; add.u32 x, x, x; st.param.b32 [out], x; ret; }"""
    body = """mov.u32 d0, 0; mov.u32 r0, lane;
        again: setp.eq.u32 p0, r0, 0; @p0 bra done; add.u32 d0, d0, r0; sub.u32 r0, r0, 1; bra.uni again;
        done: { .param .b32 in; .param .b32 out;
            st.param.b32 [in], lane; call (out), twice, (in); ld.param.b32 d1, [out]; }
        and.b32 r1, lane, 1; ways: .branchtargets even, odd; brx.idx r1, ways;
        even: mov.u32 d2, 10; bra joined; odd: mov.u32 d2, 11;
        joined: setp.lt.u32 p1, lane, 40; bar.red.popc.u32 d3, 0, p1;
        barrier.red.and.aligned.pred d4, 1, p1; bar.sync 0;"""
    got = run(body, ["b32"] * 4 + ["pred"], [], [()] * 64, threads=64, before=before)
    assert got == [(lane * (lane + 1) // 2, 2 * lane, 10 + lane % 2, 40, 0) for lane in range(64)]
    with pytest.raises(DeviceFault, match=r"thread \(5, 0, 0\): it reached a trap"):
        run("setp.eq.u32 p0, lane, 5; @p0 trap; exit;", [], ["b32"], [(0,)])


@pytest.mark.parametrize(("type_", "depth"), [("f16", 16), ("bf16", 16), ("tf32", 8), ("s8", 32), ("e4m3", 32)])
def test_mma_has_the_layout_of_the_isa(type_, depth, run):
    rng, count = np.random.default_rng(0), 32 // width(type_)
    a, b, c = (rng.integers(-8, 9, shape) for shape in ((16, depth), (depth, 8), (16, 8)))
    sums = "s32" if type_ == "s8" else "f32"

    def register(values, each=type_):
        held = "f32" if each == "tf32" else each
        bits = [encoded(float(x), held) if held in FORMATS else int(x) % (1 << width(held)) for x in values]
        return sum(one << at * width(each) for at, one in enumerate(bits))

    def of_lane(matrix, lane):
        return [register([matrix[lane // 4 + 8 * (at // 2), lane % 4 * 2 + at % 2]], sums) for at in range(4)]

    rows = []
    for lane in range(32):
        runs = [slice(start + lane % 4 * count, start + (lane % 4 + 1) * count) for start in (0, depth // 2)]
        left = [register(a[lane // 4 + down, run]) for run in runs for down in (0, 8)]
        rows.append([*left, *(register(b[run, lane // 4]) for run in runs), *of_lane(c, lane)])
    body = f"mma.sync.aligned.m16n8k{depth}.row.col.{sums}.{type_}.{type_}.{sums} {{d0, d1, d2, d3}},"
    got = run(body + "{a, b, c, e}, {f, g}, {h, i, j, k};", ["b32"] * 4, ["b32"] * 10, rows)
    assert got == [tuple(of_lane(a @ b + c, lane)) for lane in range(32)]


def test_matrices_move_between_shared_memory_and_registers(run):
    tiles = np.arange(256).reshape(4, 8, 8)
    rows = tiles.astype(np.uint16).reshape(32, 8).view(np.uint64).tolist()
    body = """.shared .align 16 .b8 tile[512]; mov.u32 r0, tile; mad.lo.u32 r0, lane, 16, r0;
        st.shared.v2.b64 [r0], {a, b}; bar.warp.sync -1;
        ldmatrix.sync.aligned.m8n8.x4.shared.b16 {d0, d1, r1, r2}, [r0];
        ldmatrix.sync.aligned.m8n8.x2.trans.shared.b16 {r3, d2}, [r0]; movmatrix.sync.aligned.m8n8.trans.b16 d3, r2;
        stmatrix.sync.aligned.m8n8.x4.trans.shared.b16 [r0], {d0, d1, r1, r2};
        bar.warp.sync -1; ld.shared.b32 d4, [r0];"""
    pair = lambda tile, lane: int(tile[lane // 4, lane % 4 * 2] | tile[lane // 4, lane % 4 * 2 + 1] << 16)  # noqa: E731
    moved = [tiles[0], tiles[1], tiles[1].T, tiles[3].T]
    expected = [(*(pair(each, lane) for each in moved), pair(tiles[lane // 8].T, lane % 8 * 4)) for lane in range(32)]
    assert run(body, ["b32"] * 5, ["b64"] * 2, rows) == expected


@pytest.mark.parametrize("text", ["fns.b32 d0, a, 0, 1;", "prmt.b32.f4e d0, a, a, a;", "vadd.u32.u32.u32 d0, a, a;"])
def test_an_instruction_that_is_lacking_is_refused_by_name_if_it_is_reached(text, run):
    body = f"mov.b32 d0, 7; setp.eq.b32 p0, a, 0; @p0 bra past; {text} past:"
    assert run(body, ["b32"], ["b32"], [(0,)]) == [(7,)]
    with pytest.raises(Unsupported, match=f"lacks the instruction {text.split()[0]}"):
        run(body, ["b32"], ["b32"], [(1,)])


def test_every_instruction_of_the_emulator_is_tested(root):
    tables = "".join(
        path.read_text().partition("kDecoders = ")[2] for path in root.glob("backends/emulator/instructions/*.h")
    )
    known = set(re.findall(r'(?:{|INSTRUCTION\()"(\w+)", ', tables))
    here = "".join(path.read_text() for path in root.glob("tests/emulator/*.*"))
    tested = set(re.findall(r"\b\w+(?=[.;]|::| \()", here + "".join(text for text, *_ in TABLE)))
    # These three only advise a cache or a scheduler.
    assert len(known) > 80 and known - tested == {"prefetchu", "createpolicy", "griddepcontrol"}
