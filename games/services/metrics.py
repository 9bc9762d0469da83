"""The whole site's metrics, in Prometheus' format, from whichever process is asked."""

from collections.abc import Iterator
from contextlib import suppress

from prometheus_client import Metric, generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from games.live.metrics import REGISTRY
from games.live.store import StoreUnavailable
from games.services import bulletin, runtime
from games.services.tables import running_tables


async def keep_sharing() -> None:
    await bulletin.keep_posting("metrics", lambda: list(REGISTRY.collect()))


def exposition() -> bytes:
    return generate_latest(SiteCollector())


class SiteCollector(Collector):
    def collect(self) -> Iterator[Metric]:
        merged: dict[str, Metric] = {}
        for process, metrics in bulletin.read("metrics").items():
            for metric in metrics:
                family = merged.setdefault(metric.name, Metric(metric.name, metric.documentation, metric.type))
                for sample in metric.samples:
                    family.add_sample(sample.name, sample.labels | {"process": process}, sample.value)
        yield from merged.values()
        yield GaugeMetricFamily("nertz_tables", "Tables that are waiting or playing", running_tables())
        with suppress(StoreUnavailable):
            backlog = len(runtime.run(lambda hub: hub.store.marked()))
            yield GaugeMetricFamily("nertz_archive_backlog", "Tables with something still to archive", backlog)
