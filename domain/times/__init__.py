"""From wishes to dates, and the clinic's opening hours."""
