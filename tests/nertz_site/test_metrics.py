import asyncio

import pytest
from prometheus_client.parser import text_string_to_metric_families

from tests.harness.player import SHORT_MATCH, Player
from tests.harness.waiting import wait_until


@pytest.mark.parametrize(("token", "sent"), [("", "Bearer "), ("secret", ""), ("secret", "Bearer guess")])
def test_the_metrics_do_not_exist_without_the_token(client, settings, default_club, token, sent):
    settings.METRICS_TOKEN = token
    assert client.get("/metrics", headers={"Authorization": sent}).status_code == 404


async def test_one_process_reports_for_the_others_and_for_the_worker(full_site):
    def totals():
        text = Player(full_site.urls[1]).get("/metrics", {"Authorization": "Bearer test"})
        samples = [sample for family in text_string_to_metric_families(text) for sample in family.samples]
        return {name: sum(s.value for s in samples if s.name == name) for name in {s.name for s in samples}}

    moving = "sockets", "replicas", "tables", "move_delay_seconds_count", "bot_lateness_seconds_count"
    player = Player(full_site.urls[0])
    async with player.at(player.post("/play/", **SHORT_MATCH | {"nertz_size": 20, "max_rounds": 9})):
        await asyncio.to_thread(wait_until, lambda: all(map(totals().get, (f"nertz_{name}" for name in moving))))
    assert {"nertz_conflicts_total", "nertz_archive_backlog"} <= totals().keys()
