"""The shipped suite: one YAML file for each kernel, and the benchmark workloads in bench/."""
