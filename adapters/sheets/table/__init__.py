"""Reading the treatment table."""
