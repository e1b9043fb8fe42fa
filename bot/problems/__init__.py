"""The problems of a sheet, explained to reception."""
