"""Reception's commands and buttons that are about the diary. `bot/worker/reception.py` routes to them."""
