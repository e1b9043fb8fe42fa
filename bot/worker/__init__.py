"""The worker carries decisions out.

inbox → `patient_turn` or `reception` → decide → `effects` → `sheet_writer` → `sender`
"""
