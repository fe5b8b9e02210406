"""The specification language: signatures, shape rules, families, and arithmetic with radii."""
