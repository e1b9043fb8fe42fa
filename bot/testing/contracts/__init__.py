"""Suites that any adapter of a port must pass. They need pytest and pytest-asyncio."""
