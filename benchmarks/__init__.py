"""Evidence that anyone can rerun: `python -m benchmarks.speed` and `python -m benchmarks.storm`."""
