"""From one match to the next. A finished table's log expires, so the next one is laid from its rows."""

from collections import defaultdict
from contextlib import suppress
from datetime import timedelta

from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.blocks import kept_apart
from accounts.models import User
from clubs.permissions import Visitor, why_cannot_play, why_kept_from_strangers
from games.bots.profile import Profile
from games.live.store import LogGone
from games.models import Room, RoomMember, Table
from games.services import casual, news, seats, table_names
from games.services.access import is_seated, open_to, require_player
from games.services.rooms import door, line, regulars
from games.services.tables import Setup, open_table

JUST_OPENED = timedelta(seconds=30)
STILL_THERE = timedelta(minutes=10)  # after a match, how long a newcomer can count on finding its players


def may_play_again(table: Table, user: Visitor) -> bool:
    if not table.kind.has_room:
        return False
    return door.is_let_in(table.room, user) if table.room else is_seated(table, user) and user.pk not in table.barred


def play_again(table: Table, actor: Visitor) -> Table:
    """From a finished table to the one that follows in its room."""
    if table.is_running or not (isinstance(actor, User) and may_play_again(table, actor)):
        raise ValidationError(
            _("Only the players of a finished, unranked match can have a rematch."), code="no_rematch"
        )
    return join(table.room or _give_a_room(table), actor)


def join(room: Room, actor: User) -> Table:
    """Seats the actor at the room's table, or puts them in line for it. The first to ask after a match opens it."""
    require_player(actor, room.club)
    if not door.is_let_in(room, actor):
        raise ValidationError(_("You can’t join this room."), code="kept_out")
    if not (table := room.table).is_running:
        with suppress(IntegrityError):  # Somebody else was quicker.
            _open_after(table, room, actor)
        table = room.table
    line.sit_or_wait(table, actor)
    return table


def table_after(table: Table, user: Visitor, *, let_in: bool) -> Table | None:
    """The room's running table, if it is a later one. Its address invites, so others get it only if it is listed."""
    if table.room is None:
        return None
    later = open_to(user).select_related("club").filter(room=table.room, number__gt=table.number).first()
    return later if later and (let_in or (later.is_public and user.pk not in later.barred)) else None


def is_expected_at(table: Table, user: Visitor) -> bool:
    """Whether their page moves on to this table by itself: they have a seat there, or were looking as it opened."""
    return timezone.now() - table.created_at < JUST_OPENED or is_seated(table, user)


def go_home(table: Table, actor: Visitor) -> None:
    """After a match, gives up the seat that would be kept."""
    if table.is_running or not isinstance(actor, User):
        return
    table.seats.filter(user=actor).update(left=True)
    line.leave(table, actor)
    if table.room and (following := table.room.table).status == Table.Status.WAITING:
        with suppress(ValidationError, LogGone):
            seats.leave(following, actor)


def _open_after(last: Table, room: Room, actor: User) -> None:
    """Everybody who stayed has their seat. On a new evening, people sit down again as they arrive."""
    same_evening = not room.evening_is_over
    if not same_evening:
        _begin_an_evening(room, actor)
    staying = _staying(last, room, actor) if same_evening else {}
    teams = list(staying.values()) or [[actor]]
    users = [team[0] for team in teams]
    newcomers = {actor, *(member.user for member in line.waiting(last))}.difference(*teams)
    bot_seats = last.seats.exclude(bot_name="").exclude(index__in=staying)
    kept_bots = list(bot_seats[: max(last.size - len(teams) - len(newcomers), 0)])
    bots = [Profile(**seat.bot) for seat in kept_bots]
    piles = dict(last.seats.values_list("index", "nertz_size"))
    last_time = regulars.last_time(room, actor, last.rules.nertz_size)
    peoples_piles = [piles[index] for index in staying] or [last_time.nertz_size]
    head_starts = [*peoples_piles, *(seat.nertz_size for seat in kept_bots)]
    setup = Setup(
        rules=last.rules,
        rounds=last.rules.max_rounds if last.fixed_rounds else None,
        partners={team[0].pk: team[1] for team in teams if len(team) == 2},
        bots=bots,
        head_starts=head_starts,
        even_out=last.even_out,
        size=last.size,
        auto_start=teams == [[actor]] and len(bots) == last.size - 1 and not last_time.partner_id,
        owner=room.owner_id,
        barred=[user_id for user_id in last.barred if user_id != room.owner_id],
    )
    public = same_evening and last.public and _may_list(users[0], room)
    open_table(room.club, last.kind, users, setup, public=public, after=last)
    if last.public and not public:
        door.drop_uninvited(room, but=[user.pk for user in newcomers.union(*teams)])
    news.tell_table(last.id, "next")


def _staying(last: Table, room: Room, actor: User) -> dict[int, list[User]]:
    """By seat, those who have not left. Somebody else who comes long after the match does not bring them back."""
    staying: dict[int, list[User]] = defaultdict(list)
    for seat in last.seats.select_related("user", "successor"):
        for user, left in [(seat.user, seat.left), (seat.successor, False)]:
            guests = [other for team in staying.values() for other in team if other.is_guest]
            if user and table_names.clashes(user, guests):  # renamed since the match; asked for another name later
                continue
            if user and (user == actor or (not left and _may_stay(user, last, room))):
                staying[seat.index].append(user)
    if all(actor not in team for team in staying.values()) and timezone.now() - room.used_at > STILL_THERE:
        return {}
    return {index: team[:1] if kept_apart([one.pk for one in team]) else team for index, team in staying.items()}


def _may_stay(user: User, last: Table, room: Room) -> bool:
    if not user.is_active or why_cannot_play(user, room.club) or not door.is_let_in(room, user):
        return False
    return not (last.admits_strangers and why_kept_from_strangers(user, room.club))


def _may_list(host: User, room: Room) -> bool:
    try:
        casual.check_may_list(host, room.club)
    except ValidationError:
        return False
    return True


def _begin_an_evening(room: Room, actor: User) -> None:
    """Once, however many ask at the same time. A room whose owner is gone becomes the actor's."""
    now = timezone.now()
    unchanged = Room.objects.filter(pk=room.pk, used_at=room.used_at)
    if unchanged.update(evening_began_at=now, used_at=now, code=None, owner=room.owner or actor):
        door.drop_uninvited(room)
        RoomMember.objects.filter(room=room).update(in_line_since=None)
    room.refresh_from_db()


@transaction.atomic
def _give_a_room(table: Table) -> Room:
    """For a match that was stored without one, or has outlived it."""
    table.refresh_from_db(fields=["room"], from_queryset=Table.objects.select_for_update(no_key=True))
    if table.room is None:
        began = table.created_at
        ended = table.match.finished_at if hasattr(table, "match") else None
        table.room = Room.objects.create(
            club=table.club, owner_id=table.host_id, evening_began_at=began, used_at=ended or began
        )
        table.save(update_fields=["room"])
        players = table.seats.exclude(user=None).values_list("user", flat=True)
        door.admit(table.room, players, invited=not table.public)
    return table.room
