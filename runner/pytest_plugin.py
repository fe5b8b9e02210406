"""Each phi-run case as a pytest test."""
