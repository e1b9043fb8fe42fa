"""The one grid reader: from plain cells to rooms, days and times, by the labels alone."""
