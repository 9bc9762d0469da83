import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from accounts.blocks import block
from accounts.models import User
from clubs.models import Sanction
from clubs.scope import all_clubs, club_scope
from games.bots.profile import Profile
from games.engine.rules import Rules
from games.models.challenges import Audience, Challenge
from games.services.challenges import making
from games.tasks.challenges import keep_deadlines
from tests.games.challenges.attempts import challenge_in, move_deadline, notices, opening, play
from tests.games.matches import stored_match

FORM = {"hours": 24, "rounds": 2, "bots": 2, "level": 4, "preset": "Classic"}


@pytest.fixture
def make(club, owner, client_for):
    return lambda by=owner, at=club, **fields: client_for(by).post(at.url("new_challenge"), FORM | fields, follow=True)


def made():
    with all_clubs():
        return list(Challenge.objects.select_related("club").order_by("created_at"))


def sanction(club, user, kind):
    with club_scope(club):
        Sanction.objects.create(club=club, user=user, kind=kind, reason="Rudeness")


def test_names_are_taken_as_people_type_them(make, member, moderator):
    page = make(names=" mabel ,MORGAN;Olive,, Mabel", preset="Relaxed", nertz_size=9, target=10).text
    [challenge] = made()
    assert (challenge.audience, challenge.rounds, challenge.profiles) == ("named", 2, [Profile(4)] * 2)
    assert challenge.rules == Rules(flip=1, call="auto", nertz_size=9)
    assert page.count("Hasn’t played yet") == 3
    assert notices(member) == notices(moderator) == ["Olive challenged you in Harbour Aces"]


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"names": "Nobody <b>Here"}, "Nobody is named Nobody &lt;b&gt;Here."),
        ({"names": "Mabel، 0tto"}, "Nobody is named 0tto. Did you mean Otto?"),
        ({"names": "olive"}, "That is your own name."),
        ({"names": "Otto"}, "Otto cannot be invited. Only the club’s members play here."),
        ({"names": ",".join(f"x{'a' * n}" for n in range(31))}, "You can name up to 30 people."),
        ({"rounds": 6}, "Choose 1 to 5 rounds."),
        ({"hours": 337}, "from one hour to two weeks"),
        ({"nertz_size": 4}, "must be a whole number from 5 to 20"),
        ({"rounds": 5, "call_bonus": 50, "king_bonus": 10}, "Those bonuses are too large"),
    ],
)
def test_bad_input_is_named(make, outsider, fields, message):
    assert message in make(**fields).text and not made()


def test_a_players_page_fills_their_name_in(club, owner, member, client_for):
    assert 'value="Mabel"' in client_for(owner).get(club.url("new_challenge"), {"player": member.pk}).text
    assert client_for(owner).get(club.url("new_challenge"), {"player": "9" * 30}).status_code == 200


def test_a_visitor_challenges_by_link_and_another_plays_it(make, default_club, client_for):
    assert "Guests challenge by link" in make(None, default_club, names="Olive").text
    assert "Send this link" in make(None, default_club).text
    [challenge] = made()
    friend = client_for(None)
    assert "Play the challenge" in friend.get(challenge.url).text
    assert "/t/" in friend.post(default_club.url("play_challenge", challenge.id), {"name": "Gran"}).url
    assert "Gran" in friend.get(challenge.url).text


def test_a_challenge_by_name_exists_only_for_those_named(club, other_club, owner, member, moderator, client_for):
    challenge = challenge_in(club, owner, member)
    assert client_for(moderator).get(challenge.url).status_code == 404
    assert client_for(moderator).post(club.url("play_challenge", challenge.id)).status_code == 404
    assert client_for(member).get(other_club.url("challenge", challenge.id)).status_code == 404
    assert "/login/" in client_for(None).get(challenge.url).url
    assert challenge.url not in client_for(moderator).get(club.url("challenges")).text
    assert challenge.url in client_for(member).get(club.url("challenges")).text


def test_the_whole_club_is_told_but_never_the_whole_site(make, default_club, member, outsider, client_for):
    make(whole_club="on")
    make(at=default_club, whole_club="on")
    assert len(notices(member)) == 1 and not notices(outsider)
    assert made()[1].url in client_for(outsider).get(default_club.url("challenges")).text


@pytest.mark.parametrize("by_the_creator", [True, False])
def test_a_block_keeps_two_apart_however_they_are_invited(make, club, owner, member, client_for, by_the_creator):
    block(*((owner, member) if by_the_creator else (member, owner)))
    assert "Mabel cannot be invited." in make(names="Mabel").text
    make(whole_club="on")
    [challenge], browser = made(), client_for(member)
    assert not notices(member) and challenge.url not in browser.get(club.url("challenges")).text
    assert "not open to you" in browser.post(club.url("play_challenge", challenge.id), follow=True).text


def test_a_ban_stops_making_playing_and_being_invited(make, club, owner, member, client_for):
    challenge = challenge_in(club, owner)
    sanction(club, member, "ban")
    assert "You are banned" in make(member).text
    assert "Mabel cannot be invited." in make(names="Mabel").text
    assert "/t/" not in client_for(member).post(club.url("play_challenge", challenge.id)).url
    assert made() == [challenge]


def test_a_muted_player_challenges_only_by_link(make, club, owner, member):
    sanction(club, owner, "mute")
    assert "You can still challenge people by link." in make(names="Mabel").text
    assert "Send this link" in make().text


@pytest.mark.parametrize(
    ("limit", "fields"),
    [
        ("CHALLENGES_AN_HOUR", {}),
        ("CLUB_CHALLENGES_A_DAY", {"whole_club": "on"}),
        ("INVITATIONS_A_DAY", {"names": "Mabel"}),
        ("INVITATIONS_TO_ONE_PLAYER_A_DAY", {"names": "Mabel"}),
    ],
)
def test_invitations_are_limited(make, member, monkeypatch, limit, fields):
    monkeypatch.setattr(making, limit, 2)
    pages = [make(**fields).text for _ in range(3)]
    assert len(made()) == 2 and 'role="alert">You can ' in pages[2]


def test_the_return_match_is_one_click_and_made_once(club, owner, member, client_for):
    challenge = challenge_in(club, owner, member)
    address = club.url("return_match", challenge.id)
    client_for(member).post(address)
    assert made() == [challenge]
    play(challenge, owner)
    play(challenge, member)
    destinations = {client_for(user).post(address).url for user in (member, owner)}
    _, second = made()
    assert destinations == {second.url} and second.deals != challenge.deals
    assert (second.rules, second.bots, second.rounds) == (challenge.rules, challenge.bots, 1)
    assert notices(owner)[-1] == "Mabel challenged you to a rematch in Harbour Aces"


def test_a_past_round_is_practised_with_ones_own_cards_as_a_known_deal(club, owner, member, client_for):
    source = stored_match(club, [owner, member], bots=[2], rules=Rules(nertz_size=5, max_rounds=2))
    table_url = client_for(member).post(club.url("practise_deal", source.table_id, 2)).url
    [practice] = made()
    table = play(practice, member).table
    with club_scope(club):
        theirs, own, bots = source.rounds.get(number=2).record.piles
        assert table.url == table_url and opening(table).deals == ((own, theirs, bots),)
        assert practice.profiles[1] == Profile(2)
    assert "sets no record" in client_for(member).get(club.url("table_result", table.id)).text
    assert "Known deal" in client_for(member).get(club.url("match", table.id)).text
    assert not notices(member)


def test_a_friend_is_challenged_to_a_round_of_ones_own_only(club, owner, member, client_for):
    source = stored_match(club, [owner], bots=[3])
    address = club.url("challenge_deal", source.table_id, 1)
    assert "if you played it" in client_for(member).post(address, {"hours": 1}, follow=True).text
    assert "Create the challenge" in client_for(owner).post(address).text and not made()
    assert "Known deal" in client_for(owner).post(address, {"hours": 1, "names": "Mabel"}, follow=True).text
    with club_scope(club):
        assert [" ".join(deck) for deck in made()[0].deals[0]] == list(source.rounds.get().record.decks)


def test_pages_make_as_many_queries_for_many_rows_as_for_one(club, owner, enrol, client_for):
    browser, challenge = client_for(owner), challenge_in(club, owner)

    def add_rows(name):
        friend = enrol(User.objects.create_user(name), club)
        play(challenge, friend)
        challenge_in(club, friend, owner, audience=Audience.CLUB)

    def queries():
        with CaptureQueriesContext(connection) as seen:
            for address in (challenge.url, club.url("challenges"), "/inbox/"):
                assert browser.get(address).status_code == 200
        return len(seen)

    add_rows("Ann")
    few = queries()
    add_rows("Ben")
    add_rows("Cy")
    assert queries() == few


def test_a_guests_return_match_is_not_listed_for_everybody(default_club, owner, guest, client_for):
    challenge = challenge_in(default_club, owner, audience=Audience.CLUB)
    play(challenge, guest)
    move_deadline(challenge, seconds=-1)
    keep_deadlines()
    client_for(guest).post(default_club.url("return_match", challenge.id))
    assert made()[1].audience == Audience.NAMED
    assert notices(owner)[-1] == f"{guest} challenged you to a rematch"
