"""Runs cases on workers, for `check` and `fuzz`."""
