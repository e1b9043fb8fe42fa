"""Scenario files: conversations that an operator writes, and what must happen in them."""
