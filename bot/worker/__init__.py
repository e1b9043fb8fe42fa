"""The worker carries decisions out.

channel → inbox → `patients` or `desk` → decide → `case` commits → `scribe` writes the sheet → `courier` sends
"""
