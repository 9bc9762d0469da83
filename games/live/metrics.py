"""What this process measures about its live tables."""

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram

REGISTRY = CollectorRegistry()
SECONDS = (0.002, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1)

SOCKETS = Gauge("nertz_sockets", "Open sockets", registry=REGISTRY)
REPLICAS = Gauge("nertz_replicas", "Tables of which the process keeps a copy", registry=REGISTRY)
CONFLICTS = Counter("nertz_conflicts", "Appends that another process was ahead of", registry=REGISTRY)
MOVE_DELAY = Histogram(
    "nertz_move_delay_seconds", "From a command's arrival until it is sent on", buckets=SECONDS, registry=REGISTRY
)
BOT_LATENESS = Histogram(
    "nertz_bot_lateness_seconds", "How long after its time a bot acts", buckets=SECONDS, registry=REGISTRY
)
