"""The times that a message wants, rules out or only mentions."""
