"""Backends loaded in processes that may die or hang."""
