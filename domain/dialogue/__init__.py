"""The dialogue, as pure functions.

    message → interpret → commands → handle → events
    a write's result, reception's tap, a timer ──↗

`interpret` alone reads an `Intent`. `handle` applies the commands to an agenda of requests, then `steps`
takes the first request as far as it can go.
"""
