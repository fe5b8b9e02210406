import numpy as np
import pytest

from phi_run.conformance.numerics.sparse import MAX_CELLS, absent_from, cells_of


@pytest.mark.parametrize("lowest", [0, MAX_CELLS - 12])
@pytest.mark.parametrize(("count", "others"), [(0, 0), (0, 5), (5, 0), (30, 6)])
def test_sets_of_positions_are_numpys(lowest, count, others):
    rng = np.random.default_rng(0)
    at, rest = (rng.integers(lowest, lowest + 12, size) for size in (count, others))
    assert cells_of(at).tolist() == np.unique(at).tolist()
    assert absent_from(at, rest).tolist() == np.isin(at, rest, invert=True).tolist()
