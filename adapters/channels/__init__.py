"""Where patients and reception write."""
