"""Times cases on workers."""
