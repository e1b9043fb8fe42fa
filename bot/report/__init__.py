"""The manager's report and comparison, in the clinic's language."""
