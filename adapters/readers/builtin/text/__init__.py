"""From a message as typed to tokens, clauses and cues."""
