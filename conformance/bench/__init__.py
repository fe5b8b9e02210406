"""Workloads, timing, the roofline and regression verdicts."""
