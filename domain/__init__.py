"""The clinic's rules and types. No I/O, no clock, no SDK."""
