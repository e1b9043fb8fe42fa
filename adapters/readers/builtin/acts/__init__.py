"""What a message asks for, and for which treatment."""
