"""The limits on a launch, and the choice of a pack's width."""

from dataclasses import replace

import numpy as np
import pytest

from phi_run.backends.cuda.launch import Launcher, card_tuning

H100 = card_tuning(132)


def kernel():
    pass


def test_a_grid_is_capped_and_never_empty():
    gpu = Launcher(H100)
    for count in (0, 1, 257, 2**40):
        gpu.each(kernel, count)
    assert [launch.blocks for launch in gpu.launches] == [1, 2, H100.grid]


def test_a_block_past_the_cards_limits_is_refused():
    with pytest.raises(ValueError, match="49168 bytes of shared memory"):
        Launcher(H100).launch(kernel, 1, shared_bytes=48 * 1024 + 1)
    with pytest.raises(ValueError, match="2048 threads"):
        Launcher(replace(H100, threads=2048)).each(kernel, 1)


def test_packs_are_wide_only_where_every_row_is_aligned():
    gpu, single = Launcher(H100), np.dtype(np.float32)
    aligned, shifted = (gpu.buffer((2, 8), single, misalignment) for misalignment in (0, 4))
    assert gpu.width(single, 8, aligned, None) == 4
    assert gpu.width(single, 6, aligned) == gpu.width(single, 8, aligned, shifted) == 1
