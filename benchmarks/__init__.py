"""Soaks and benchmarks. Each runs as `python -m benchmarks.NAME`."""
