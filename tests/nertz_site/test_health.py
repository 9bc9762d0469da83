import pytest

from games.services import runtime


@pytest.mark.parametrize(("store", "bot_host", "status"), [(True, True, 200), (True, False, 200), (False, True, 503)])
def test_only_what_a_table_needs_decides_the_status(client, db, monkeypatch, store, bot_host, status):
    monkeypatch.setattr(runtime, "health", lambda: {"store": store, "bot_host": bot_host})
    response = client.get("/healthz")
    assert response.status_code == status
    assert response.json() == {"database": True, "store": store, "bot_host": bot_host}
