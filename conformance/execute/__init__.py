"""Guard bands, poison and the call: from arguments to what came back."""
