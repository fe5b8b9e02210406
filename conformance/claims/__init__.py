"""What an output must satisfy, and what is found where it does not."""
