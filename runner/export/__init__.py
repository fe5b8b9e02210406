"""Cases as flat files for a board or a simulator, and the verdicts on what it wrote beside them."""
