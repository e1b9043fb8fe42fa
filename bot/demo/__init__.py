"""The demo page: a patient's phone, the grid and the reception chat, all on the real worker."""
