"""The worker's speed, beside a bare echo bot. The method is in docs/benchmarks.md."""
