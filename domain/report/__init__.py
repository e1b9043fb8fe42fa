"""The manager's figures: from the audit trail to tallies, and from tallies and the grid to a report."""
