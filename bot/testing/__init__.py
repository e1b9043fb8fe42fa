"""Helpers for testing a clinic, or an adapter of your own."""
