"""A backend that is found through its entry point."""

import numpy as np

from phi_run.backends import Backend

backend = Backend("einsum")


@backend.kernel("mv", dtypes=["float32", "float64"], strided=True)
def mv(ctx, x, vec):
    return np.einsum("mn,n->m", x, vec, out=ctx.empty(ctx.shape("out"), x.dtype))
