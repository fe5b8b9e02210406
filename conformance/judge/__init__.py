"""From the calls of a case to its result."""
