"""What fills each route's address and form. A new route takes at most a line here, and a new model one in `world`."""

from typing import NamedTuple


class Example:
    """How a route differs from the usual: `form` is what its button sends, and the rest are its parameters."""

    def __init__(self, form=None, **parameters):
        self.form, self.parameters = form or {}, parameters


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
        "invite_id": world.invite.pk,
        "key": "guessed",
        "kind": "wins",
        "level": 1,
        "message_id": world.message.pk,
        "number": 1,
        "sanction_id": world.sanction.pk,
        "seat": 3,
        "slug": world.club.slug,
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
    return {
        "appeal": [Example({"text": "Hello"})],
        "challenge_deal": [match],
        "chat_say": [Example({"text": "Hello"})],
        "club_member": [Example({"do": "remove"})],
        "club_request": [Example({"do": "accept"}, user_id=world.applicant.pk)],
        "dismiss_notice": [Example({"sanction": world.sanction.pk})],
        "family_mode": [Example({"do": "on"})],
        "ghosts": [Example(table_id=world.attempt.id)],
        "join_code": [Example({"code": world.table.code})],
        "match": [match, upload],
        "mod_case": [Example(sanction)],
        "mod_close_club": [Example({"reason": "Because"})],
        "mod_close_table": [Example({"reason": "Because"})],
        "mod_player": [Example(sanction)],
        "mod_remove_message": [Example({"reason": "Because"})],
        "mod_remove_player": [Example({"reason": "Because"})],
        "mod_review": [Example({"do": "lift", "reason": "Because"})],
        "mod_site_review": [Example({"do": "lift", "reason": "Because"})],
        "mod_void": [Example({"reason": "Because"}, table_id=world.match.table_id)],
        "mod_work": [Example({"do": "claim"})],
        "practise_deal": [match],
        "record": [match],
        "replay": [match, upload],
        "report": [Example({"topic": "chat"})],
        "report_sanction": [Example({"topic": "safety"})],
        "review": [match, upload],
    }


def visits(route, world, **parameters):
    """A route's addresses in this world, each with its form. `parameters` win over the examples' own."""
    for example in examples(world).get(route.name, [Example()]):
        values = usual_parameters(world) | example.parameters | parameters
        assert route.parameters <= set(values), f"Say in tests/walker/examples.py what fills {route.template}."
        yield Visit(route.address(values), usual_query(world) | example.form)
