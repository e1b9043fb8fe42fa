"""The clinic's spreadsheet, wherever it is kept."""
