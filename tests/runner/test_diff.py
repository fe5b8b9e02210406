NUMPY = ("--backend", "cpu:numpy")


def test_two_dtypes_within_rounding_fit_one_screen(phi):
    ran = phi("diff", "mv_grad", *NUMPY, "--dtype", "float32", "--dtype", "float64")
    lines = ran.out.splitlines()
    assert ran.code == 0 and "Both sides are within rounding" in ran.out and "ulp" in ran.out
    assert len(lines) <= 24 and max(map(len, lines)) <= 80


def test_a_bad_tail_shows_on_the_map_and_its_side_is_named(phi, mv_backend):
    ran = phi("diff", "mv", *NUMPY, "--backend", mv_backend("out[96:] += 1"), "--shape", "x=128x1")
    assert ran.code == 1 and "B (mine, float32) is wrong" in ran.out and "A is within rounding" in ran.out
    assert f"|{'.' * 48}{'#' * 16}|" in ran.out


def test_a_crash_is_shown_and_the_others_are_still_compared(phi, mv_backend):
    sides = ["--backend", mv_backend("os.abort()", "a.py"), "--backend", mv_backend(name="b.py")]
    ran = phi("diff", "mv", *NUMPY, *sides, "--shape", "x=4x1")
    assert ran.code == 1 and "SIGABRT" in ran.out and "out [4]: identical" in ran.out


def test_an_expected_unimplemented_side_is_no_difference(phi):
    ran = phi("diff", "addmm_coo_dense_grad", "--backend", "cpu", *NUMPY)
    assert ran.code == 0 and "unimplemented A (cpu" in ran.out and "B: error" in ran.out
