"""From a patient's words to an intent."""
