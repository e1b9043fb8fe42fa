"""The conversation as pure functions: a state and what happened go in, a `Decision` comes out.

`decide` handles a patient's message. `events` handles the rest: a write's outcome, reception's buttons,
a reminder. Both steer a `Draft`, and `advance` asks for whatever the draft still lacks.
"""
