"""An absent practitioner, a broken machine or a closed day, and the patients whom it displaces."""
