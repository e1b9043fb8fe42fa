"""Mistral as a reader: its form, its prompt, and the checks on its answers."""
