"""What the worker remembers, in SQLite or PostgreSQL."""
