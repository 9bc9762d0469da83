"""What is written for other people is in their language, whoever made it happen."""

import pytest
from allauth.account.models import EmailAddress
from channels.db import database_sync_to_async as in_thread
from django.utils import translation

from accounts import languages
from games.bots.profile import Profile
from games.consumers.news import ClubAudience
from games.consumers.table import TableAudience
from games.forms.bots import BotForm
from games.models.inbox import WORDINGS, Notice, Subscription, Wording
from games.services import inbox
from tests.events.steps import event_in
from tests.games.sockets import browser_sockets
from tests.harness.waiting import eventually
from tests.walker import pseudo


@pytest.mark.django_db(transaction=True)
async def test_one_crowd_is_sent_chat_and_the_lobby_in_each_language(scene, owner, member, monkeypatch):
    monkeypatch.setattr(ClubAudience, "rest_s", 0.01)
    monkeypatch.setattr(TableAudience, "rest_s", 0.01)
    await in_thread(languages.choose)(member, "es")
    async with browser_sockets() as connect:
        room = await in_thread(scene)(owner, member, public=True)
        clients = [await in_thread(room.client)(user) for user in (owner, member)]
        english, spanish = [await connect(client, f"/ws/t/{room.table.id}/") for client in clients]
        lobbies = [await connect(client, "/ws/news/") for client in clients]
        for lobby in lobbies:
            lobby.say(lobby=1)
        await eventually(lambda: english.frames and spanish.frames)
        await in_thread(room.post)(member, "chat_say", phrase="thanks")
        await eventually(lambda: "Thanks!" in str(english.frames) and "¡Gracias!" in str(spanish.frames))
        await eventually(lambda: "Play to 100" in str(lobbies[0].frames) and "A 100 puntos" in str(lobbies[1].frames))
        assert "Gracias" not in str(english.frames) and "Thanks" not in str(spanish.frames)
        assert spanish.frames[0]["table"]["rules_text"] == ["Play to 100"]


def test_a_tables_rules_are_worded_for_their_reader(scene, owner):
    languages.choose(owner, "es")
    room = scene(owner, bots=[Profile(3)], rounds=1, head_starts=[None, 5])
    wording = {"rules_name": "Clásico", "rules_text": ["Una ronda", "Ventaja: Pip el Panda (5 cartas)"]}
    assert room.get(owner, "table_wording").json() == wording
    assert room.view.rules_text == ("One round", "Head start: Pip the Panda (5 cards)")


@pytest.mark.parametrize(
    ("actors", "readers", "subject"), [("en", "es-MX", "2 rondas en"), ("es", "en", "2 rounds in")]
)
def test_a_notice_is_mailed_in_the_language_of_its_readers_last_visit(
    club,
    member,
    client_for,
    settings,
    mailoutbox,
    django_capture_on_commit_callbacks,
    monkeypatch,
    actors,
    readers,
    subject,
):
    settings.MAIL_ENABLED = True
    EmailAddress.objects.create(user=member, email="mabel@example.org", verified=True)
    Subscription.objects.create(user=member, time_zone="UTC", origin="http://testserver")
    monkeypatch.setitem(WORDINGS, "rounds", None)  # so that it is taken out again
    wording = Wording("rounds", translation.ngettext_lazy("One round", "%(count)s rounds", "count"))
    client_for(member).get("/privacy/", headers={"Accept-Language": readers})
    with translation.override(actors), django_capture_on_commit_callbacks(execute=True):
        inbox.notify([member], wording, "/", club=club, count=2)
    assert [mail.subject for mail in mailoutbox] == [f"{subject} {club.name}"]
    assert str(Notice.objects.get(code="rounds")) == f"2 rounds in {club.name}"


def test_the_rules_and_bot_forms_are_worded_when_they_are_read(client, default_club):
    sent = {"public": "True", "seats": 2, "bots": 2, "level": 3, "target": 777}
    page = client.post("/lobby/new/", sent, headers={"Accept-Language": "es"}).text
    assert "“Puntos para ganar” debe ser un número entero de 10 a 500." in page and "tener 1 bot." in page
    assert '<option value="Classic">Clásico (25 min)' in page
    for language, bounds in [("es", "de 0,1 a 10 segundos"), ("en", "from 0.1 to 10 seconds")]:
        with translation.override(language):
            assert bounds in BotForm({"level": 2, "pace": 99}).errors["pace"][0]


def test_a_notice_names_an_untitled_event_in_its_readers_language_and_leaves_a_title_as_typed(club, owner, member):
    for title in ("League", ""):
        event_in(club, owner, title=title)
    untitled, titled = Notice.objects.filter(user=member)
    assert "Swiss tournament" in str(untitled)
    with pseudo.pseudo_language(), translation.override("es"):
        assert pseudo.widened("Swiss tournament") in str(untitled) and "League" in str(titled)
