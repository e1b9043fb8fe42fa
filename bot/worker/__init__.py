"""The worker carries decisions out.

inbox → `patients` or `desk` → decide → `effects` → `scribe` (the sheet) → `courier` (the outbox)
"""
