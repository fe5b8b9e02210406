"""Declarations: signatures, shape rules, families and domains."""
