"""The clinic's schedule in a local .xlsx file."""
