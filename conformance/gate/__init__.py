"""From results to an exit code: known failures, and what went unchecked."""
