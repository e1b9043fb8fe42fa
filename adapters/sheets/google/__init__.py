"""The clinic's schedule in Google Sheets."""
