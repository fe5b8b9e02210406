"""Results in; terminal, JSON, JUnit, Markdown and HTML out."""
