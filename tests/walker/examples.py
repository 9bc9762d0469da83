"""What fills each route's address and form. A new route takes at most a line here, and a new model one in `world`."""

from pathlib import Path
from types import SimpleNamespace
from typing import NamedTuple

from clubs.models import DEFAULT_SLUG
from games.bots.profile import Profile, name_for
from tests.accounts.steps import NEW_PASSWORD, PASSWORD
from tests.walker import preparing

RECORD = Path(__file__).parents[1] / "games/engine/records/classic-2.json"


class Example:
    """How a route differs from the usual: `form` is what its button sends, and the rest are its parameters.
    `prepare`, from `preparing`, gives the form some work to do when it is sent twice."""

    def __init__(self, form=None, prepare=None, **parameters):
        self.form, self.prepare, self.parameters = form or {}, prepare, parameters


class Visit(NamedTuple):
    address: str
    form: dict


def usual_parameters(world):
    """What a parameter stands for, in every route whose example does not say otherwise."""
    return {
        "case_id": world.case.pk,
        "challenge_id": world.challenge.id,
        "club_slug": world.club.slug,
        "day": world.day,
        "entry_id": world.entry.pk,
        "event_id": world.event.id,
        "invitation_id": world.invitation.id,
        "invite_id": world.invite.pk,
        "key": "guessed",
        "kind": "wins",
        "language": "es",
        "level": 1,
        "message_id": world.message.pk,
        "number": 1,
        "room_key": world.room.key,
        "pad_id": world.pad.id,
        "sanction_id": world.sanction.pk,
        "seat": 3,
        "slug": world.club.slug,
        "stage_table_id": world.stage_table.pk,
        "table_id": world.table.id,
        "token": "guessed",
        "uidb36": 1,
        "user_id": world.member.pk,
        # Django's admin
        "app_label": "games",
        "content_type_id": 1,
        "object_id": 1,
        "url": "games/table",
    }


def usual_query(world):
    """The ids that a page might be asked for after the question mark."""
    return {"table": world.table.id, "message": world.message.pk, "player": world.member.pk, "club": world.club.slug}


def examples(world):
    """By route name, in alphabetical order. A route that is about several kinds of thing has an example of each."""
    match, upload = Example(table_id=world.match.table_id), Example(table_id=world.upload.token)
    sanction = {"kind": "ban", "lasts": "24", "reason": "Because"}
    passwords = {"password1": NEW_PASSWORD, "password2": NEW_PASSWORD}
    club = {"name": "Attic Players", "access": "open", "accent": "plum", "time_zone": "UTC"}
    event = {"format": "knockout", "starts_at": world.event.starts_at.isoformat(), "guests_allowed": "on"}
    coming_and_past = [Example(), Example(event_id=world.past_event.id)]
    bot = name_for(Profile(3), [])
    record = SimpleNamespace(name="match.json", read=RECORD.read_bytes)  # a file that can be sent many times
    return {
        "account_arrive": [Example(prepare=preparing.moving_guest)],
        "account_change_password": [Example(passwords | {"oldpassword": PASSWORD})],
        "account_confirm_email": [Example(prepare=preparing.unconfirmed_address)],
        "account_delete": [Example({"password": PASSWORD})],
        "account_email": [Example({"email": "new@example.org", "password": PASSWORD})],
        "account_guest": [Example({"do": "merge"}, preparing.former_guest)],
        "account_login": [Example({"login": world.owner.username, "password": PASSWORD})],
        "account_reset_password": [Example({"email": preparing.ADDRESS}, preparing.confirmed_address)],
        "account_reset_password_from_key": [Example(passwords, preparing.reset_link)],
        "account_send_confirmation": [Example(prepare=preparing.unconfirmed_address)],
        "account_settings": [Example({"name": "Renamed"})],
        "account_signup": [Example(passwords | {"username": "Newcomer"})],
        "appeal": [Example({"text": "Hello"}, preparing.warning)],
        "board": [Example(), Example(kind="standings")],
        "challenge_deal": [Example({"hours": 24}, preparing.finished_match, table_id=world.match.table_id)],
        "chat_say": [Example({"text": "Hello"})],
        "choose_language": [Example({"language": "es"})],
        "club_appoint": [Example({"name": world.member.username})],
        "club_found": [Example(club)],
        "club_invitation": [Example(prepare=preparing.invitation)],
        "club_invites": [Example({"lasts": 7})],
        "club_member": [Example({"do": "remove"})],
        "club_notice": [Example({"notice": "Bring snacks"})],
        "club_request": [Example({"do": "accept"}, user_id=world.applicant.pk)],
        "club_rules": [Example({"default-preset": "Sprint"})],
        "club_settings": [Example(club)],
        "decline_challenge": [Example(prepare=preparing.named_challenge)],
        "decline_invitation": [Example(prepare=preparing.invitation_to_a_table)],
        "dismiss_notice": [Example({"sanction": world.sanction.pk})],
        "end_challenge": [Example(prepare=preparing.link_challenge_with_a_result)],
        "event": coming_and_past,
        "event_edit": [Example(event)],
        "event_free_play": [Example(prepare=preparing.event_that_is_over)],
        "event_json": coming_and_past,
        "event_manage_entry": [Example({"do": "remove"})],
        "event_manage_stage": [Example({"do": "start"})],
        "event_manage_table": [Example({"do": "real_cards"})],
        "event_organize": [Example({"do": "add_name", "name": "Granny"})],
        "event_partner": [Example({"do": "invite", "partner": world.member.username}, preparing.event_for_pairs)],
        "event_table": [Example({"do": "come"}, preparing.appointment)],
        "family_mode": [Example({"do": "on"})],
        "friend_pin": [Example({"do": "ask"})],
        "friendship": [Example({"do": "ask"})],
        "ghosts": [Example(table_id=world.attempt.id)],
        "inbox_mail": [Example({"time_zone": "UTC"}, preparing.confirmed_address)],
        "invite_from_room": [Example(prepare=preparing.friend_and_a_table)],
        "invite_to_challenge": [Example(prepare=preparing.friend)],
        "invite_to_table": [Example(prepare=preparing.friend_and_a_table)],
        "join_code": [Example({"code": world.room.code})],
        "join_invitation": [Example(prepare=preparing.invitation_to_a_table)],
        "line_give_up_seat": [Example(prepare=preparing.seat_with_a_line)],
        "line_leave": [Example(prepare=preparing.place_in_line)],
        "match": [match, upload],
        "match_friends": [match],
        "mod_case": [Example(sanction)],
        "mod_close_club": [Example({"reason": "Because"})],
        "mod_close_table": [Example({"reason": "Because"})],
        "mod_player": [Example(sanction)],
        "mod_remove_message": [Example({"reason": "Because"})],
        "mod_remove_player": [Example({"reason": "Because"})],
        "mod_review": [Example({"do": "lift", "reason": "Because"})],
        "mod_site": [Example({"notice": "Hello"})],
        "mod_site_review": [Example({"do": "lift", "reason": "Because"})],
        "mod_void": [Example({"reason": "Because"}, table_id=world.match.table_id)],
        "mod_words": [Example({"words": "turnip"})],
        "mod_work": [Example({"do": "claim"})],
        "new_challenge": [Example({"rounds": 1, "bots": 1, "level": 1, "hours": 24})],
        "new_event": [Example(event)],
        "new_pad": [Example({"name": ["Ann", "Bob"]})],
        "new_table": [Example({"seats": 4, "public": "False", "bots": 0, "level": 1})],
        "pad_delete": [Example(prepare=preparing.unsaved_pad)],
        "pad_edit": [Example({"name": ["Ann", "Bob", "Cy"]})],
        "pad_move": [Example({"to": DEFAULT_SLUG}, preparing.unsaved_pad)],
        "pad_remove_round": [Example({"number": 1}, preparing.unsaved_pad)],
        "pad_round": [Example({"number": 1, "key": "round-1", "played": [40, 9], "left": [0, 4]})],
        "partner_accept": [Example(prepare=preparing.request_to_be_a_partner)],
        "partner_ask": [Example({"partner": world.member.pk})],
        "partner_drop_ask": [Example(prepare=preparing.request_to_be_a_partner)],
        "partner_pair": [Example({"first": world.owner.pk, "second": world.member.pk})],
        "partner_split": [Example(prepare=preparing.pair)],
        "practise_deal": [match],
        "ranked_cancel": [Example(prepare=preparing.place_in_the_queue)],
        "ranked_hour": [Example({"weekdays": [1, 3], "at": "19:30", "time_zone": "UTC"})],
        "record": [match],
        "rematch": [Example(prepare=preparing.finished_match)],
        "replay": [match, upload],
        "report": [Example({"topic": "chat"})],
        "report_sanction": [Example({"topic": "safety"})],
        "return_match": [Example(prepare=preparing.played_challenge)],
        "review": [match, upload],
        "room_go_home": [Example(prepare=preparing.finished_match)],
        "room_let_back_in": [Example(prepare=preparing.removed_member)],
        "room_rename": [Example({"room_name": "Friday night"})],
        "screen_code": [Example({"code": world.room.code})],
        "seen_by": [Example({"seen_by": "nobody"})],
        "table_head_starts": [Example({"even_out": "on"})],
        "table_last_round": [Example({"round": 2}, preparing.between_rounds)],
        "table_regroup": [Example(prepare=preparing.alone_beside_company)],
        "table_remove": [Example({"occupant": bot})],
        "table_rules": [Example({"seats": 6})],
        "table_set_bot": [Example({"occupant": bot, "level": 7})],
        "table_sit_out": [Example(prepare=preparing.between_rounds)],
        "unblock": [Example(prepare=preparing.block)],
        "unsubscribe": [Example(prepare=preparing.subscription)],
        "upload": [Example({"record": record})],
    }


def examples_of(route, world):
    return examples(world).get(route.name, [Example()])


def visits(route, world, **parameters):
    """A route's addresses in this world, each with its form. `parameters` win over the examples' own."""
    for example in examples_of(route, world):
        values = usual_parameters(world) | example.parameters | parameters
        assert route.parameters <= set(values), f"Say in tests/walker/examples.py what fills {route.template}."
        yield Visit(route.address(values), usual_query(world) | example.form)
