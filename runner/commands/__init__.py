"""One module for each command: it parses its flags, calls the library and hands the results to a report."""
