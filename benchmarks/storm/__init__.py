"""Patients, reception, failing services and `kill -9`, all at once. The method is in docs/benchmarks.md."""
