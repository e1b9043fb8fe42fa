"""Judges a storm from the outside. It shares no code with the product, and never opens its database."""
