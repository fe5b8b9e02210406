"""Structure, values and diagnosis: from what came back to a result, and the gate over results."""
