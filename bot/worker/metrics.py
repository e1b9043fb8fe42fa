"""What `/metrics` shows. No label ever holds anything of a patient's."""

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector


class Metrics:
    def __init__(self) -> None:
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self.turn_seconds = Histogram(
            "creneau_turn_seconds",
            "From storing a patient's message to committing its turn",
            registry=registry,
        )
        self.queue_age = Gauge(
            "creneau_queue_age_seconds", "Age of the oldest item waiting", ["queue"], registry=registry
        )
        self.handoffs = Counter("creneau_handoffs", "Handoffs", ["reason"], registry=registry)
        self.changes = Counter("creneau_changes", "Changes written to the sheet", ["type"], registry=registry)
        self.fallbacks = Counter(
            "creneau_model_fallbacks", "Messages that the model failed on", registry=registry
        )
        self.sends = Counter("creneau_sends", "Attempts to send", ["channel", "outcome"], registry=registry)
        self.active = Gauge("creneau_active", "1 on the active worker, 0 on standby", registry=registry)
