"""Finds the calls that a kernel's own comparisons ask for, and which of its lines were checked."""
