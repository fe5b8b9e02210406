"""A scout is a worker whose backend is built to tell what each call compares, and which of its lines run."""
