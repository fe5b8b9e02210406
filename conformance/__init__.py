"""Specifications, cases and the judge. A specification imports only from `language`."""
