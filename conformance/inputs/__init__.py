"""Draws, probes and fuzzing: from a case to its arguments."""
