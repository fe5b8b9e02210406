"""PHI registers sparse empty_like, but Paddle has no Python binding or operator for it."""

UNREACHABLE = ("empty_like_coo", "empty_like_csr")
