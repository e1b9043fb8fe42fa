"""What a cell's text and look say, and how far an entry reaches."""
