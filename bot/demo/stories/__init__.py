"""Short stories that a visitor steps through, played on the real worker."""
