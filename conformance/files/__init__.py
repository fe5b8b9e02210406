"""Case files and tensors on disk, read as cases."""
