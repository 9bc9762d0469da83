"""The lobby's list as HTML, for the page and for its socket alike."""

from django.contrib.auth.models import AnonymousUser
from django.core.paginator import Page, Paginator
from django.http import HttpRequest
from django.template.loader import render_to_string

from accounts.models import Block
from clubs.models import Club
from clubs.permissions import Visitor, is_member
from games.models import Table
from games.services import lobby, online

PAGE_SIZE = 20
ANYBODY = AnonymousUser()

Parts = dict[str, str]  # one element each, by its id, from top to bottom


def may_play(user: Visitor, club: Club) -> bool:
    return not club.closed and (club.is_default or is_member(user, club))


class LobbyList:
    """The list at one moment. It reads and renders only once what is the same for many viewers."""

    def __init__(self, club: Club) -> None:
        self._club = club
        self._online = max(online.count(club), 1)  # the viewer's own socket may not be open yet
        hosts = lobby.listing(ANYBODY).order_by().values("host")
        self._blocked = set(Block.objects.filter(blocker__in=hosts).values_list("blocked", flat=True))
        self._paginators: dict[Visitor, Paginator[Table]] = {}
        self._pages: dict[tuple[Visitor, int], tuple[Page[Table], set[int | None]]] = {}
        self._lists: dict[tuple[Visitor, int, bool], Parts] = {}
        self._rows: dict[tuple[str, lobby.Offer, bool], str] = {}

    def parts(self, user: Visitor, number: int | str | None, may_play: bool) -> Parts:
        """The list is the same for all whom no host blocks, and whom none of its tables seats or bars."""
        viewer = user if user.pk in self._blocked else ANYBODY
        page, involved = self._page(viewer, number)
        key = (user if user.pk in involved else viewer, page.number, may_play)
        if key not in self._lists:
            self._lists[key] = self._render(page, key[0], may_play)
        return self._lists[key]

    def _page(self, viewer: Visitor, number: int | str | None) -> tuple[Page[Table], set[int | None]]:
        """With the ids of those whom its tables seat or bar."""
        if viewer not in self._paginators:
            self._paginators[viewer] = Paginator(lobby.listing(viewer), PAGE_SIZE)
        page = self._paginators[viewer].get_page(number)
        if (viewer, page.number) not in self._pages:
            seated = {seat.user_id for table in page for seat in table.seats.all()}
            self._pages[viewer, page.number] = page, seated.union(*(table.barred for table in page))
        return self._pages[viewer, page.number]

    def _render(self, page: Page[Table], user: Visitor, may_play: bool) -> Parts:
        context = {"page": page, "online": self._online, "may_play": may_play}
        parts: Parts = {"lobby-head": render_to_string("games/lobby/list_head.html", context)}
        for table in page:
            if (heading := f"lobby-{table.status}") not in parts:
                parts[heading] = render_to_string("games/lobby/list_heading.html", {"status": table.status})
            parts[f"table-{table.id}"] = self._row(table, lobby.offer(table, user), may_play)
        # The pager builds its links from a request, and this one adds nothing to them.
        parts["lobby-foot"] = render_to_string("games/lobby/list_foot.html", context, HttpRequest())
        return parts

    def _row(self, table: Table, offer: lobby.Offer, may_play: bool) -> str:
        if (key := (table.id, offer, may_play)) not in self._rows:
            free = table.free_seats
            context = {"club": self._club, "table": table, "offer": offer, "free": free, "may_play": may_play}
            self._rows[key] = render_to_string("games/lobby/list_row.html", context)
        return self._rows[key]
