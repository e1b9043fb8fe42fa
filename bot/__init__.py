"""Wiring, the worker, wording and the command line."""
