"""One match: its page, its record, each round's replay and review; and the way in for a record from elsewhere."""

from collections import Counter
from collections.abc import Callable
from functools import wraps
from typing import Any

import msgspec
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils import translation
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_safe

from accounts import slow_work
from accounts.decorators import limited
from accounts.limits import allow, client_address
from accounts.preferences import preferences_of
from clubs.permissions import sees_typed_text
from clubs.scope import ClubRequest, club_view
from games.engine import scoring
from games.engine.record import MAX_BYTES, RecordError, write_record
from games.forms.history import UploadForm
from games.services.access import is_seated
from games.services.challenges.attempts import entrant_at
from games.services.history import matches, uploads
from games.services.history.sheets import EnteredByHand, Sealed, Sheet, open_match, sheet_for, sheet_to_study
from games.study.charts import Series, chart, stairs
from games.study.habits import tallies
from games.study.playback import playback
from games.study.review import nertz_counts, review
from games.study.steps import Step, steps
from games.templatetags.history import clock
from games.words import rules_name, rules_text

TICK_MS = 30_000  # on a chart of one round
UPLOADS_AN_HOUR = 60
LARGE_BYTES, LARGE_UPLOADS_AN_HOUR = 1024 * 1024, 30  # on the whole site, since each may take a second to check


def leads_own_player_back(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """A sealed match refuses a stranger. Its own player is led to its challenge, and told what opens when."""

    @wraps(view)
    def wrapper(request: ClubRequest, **address: Any) -> HttpResponse:
        try:
            return view(request, **address)
        except Sealed as sealed:
            match = sealed.match
            if not (match.kind.seal and is_seated(match.table, request.user)):
                raise
            if match.ending:
                messages.info(
                    request, _("You can review your play now. The full match opens when the challenge closes.")
                )
            else:
                messages.info(request, _("You can review your play as soon as you finish your last round."))
            return redirect(match.kind.seal.page_for_player(match))

    return wrapper


@club_view
@require_safe
@leads_own_player_back
def match_page(request: ClubRequest, table_id: str) -> HttpResponse:
    try:
        sheet = sheet_for(table_id, request.user)
    except EnteredByHand as entered:
        return redirect(entered.match.url)
    own_seat = sheet.seat_of(request.user.pk)
    context: dict[str, Any] = {
        "sheet": sheet,
        "own_seat": own_seat,
        "rules_name": rules_name(sheet.rules, sheet.fixed_rounds),
        "rules_text": rules_text(sheet.rules, sheet.fixed_rounds),
        "race": sheet.race(own_seat),
        "totals": scoring.totals([result for result in sheet.results if result.end != "open"], len(sheet.seats)),
    }
    if sheet.match:
        context["summary"] = summary = matches.summary_of(sheet.match, request.user.pk)
        if request.user.is_authenticated:
            people = [one.user for seat in summary.seats for one in seat.participants.all()]
            context["reportable"] = [user for user in people if user != request.user and not user.is_deleted]
        context["attempt"] = entrant_at(sheet.key)
    return render(request, "games/match.html", context)


@club_view
@require_safe
@limited("study", 120, 60)
@leads_own_player_back
@slow_work.files.turn()
def match_record(request: ClubRequest, table_id: str) -> HttpResponse:
    match = open_match(table_id)
    headers = {"Content-Disposition": content_disposition_header(True, f"nertz-{match.table_id}.json")}
    return HttpResponse(write_record(match.record()), content_type="application/json", headers=headers)


@club_view
@require_safe
@limited("study", 120, 60)
@leads_own_player_back
def replay_page(request: ClubRequest, table_id: str, number: int) -> HttpResponse:
    sheet = sheet_to_study(table_id, request.user)
    round, seat = sheet.round(number), _chosen_seat(request, sheet, number)
    played = playback(sheet.rules, sheet.seats, sheet.results[: number - 1], round.record, round.nertz_sizes)
    config = {"seat": seat, "preferences": preferences_of(request.user), **msgspec.to_builtins(played)}
    return render(
        request, "games/history/replay.html", {"sheet": sheet, "round": round, "seat": seat, "config": config}
    )


@club_view
@require_safe
@limited("study", 120, 60)
@leads_own_player_back
def review_page(request: ClubRequest, table_id: str, number: int) -> HttpResponse:
    sheet = sheet_to_study(table_id, request.user)
    round, seat = sheet.round(number), _chosen_seat(request, sheet, number)
    first = round.dealt(sheet.rules)
    played = list(steps(first, round.record.events))
    found = review(first, played, seat)
    series = []
    for at, one in enumerate(sheet.seats):
        if at in first.absent:
            continue
        counts = [(t / TICK_MS, count) for t, count in nertz_counts(first, played, at)]
        series.append(Series(one.name, one.back, stairs(counts, round.duration_ms / TICK_MS), bold=at == seat))
    context = {
        "sheet": sheet,
        "round": round,
        "seat": seat,
        "person": sheet.seats[seat].person,
        "is_own": sheet.seat_of(request.user.pk) == seat,
        "shares": _shares(sheet, seat, played),
        "score": round.result.scores[seat],
        "review": found,
        "habits": tallies(found),
        "piles": chart(series, label=lambda ticks: clock(ticks * TICK_MS)),
    }
    return render(request, "games/history/review.html", context)


@club_view
@require_http_methods(["GET", "HEAD", "POST"])
def upload_page(request: ClubRequest) -> HttpResponse:
    form = UploadForm(request.POST, request.FILES) if request.method == "POST" else UploadForm()
    if form.is_valid():
        file = form.cleaned_data["record"]
        if not allow("upload", client_address(request), UPLOADS_AN_HOUR, 3600):
            form.add_error(
                "record",
                _("You can upload %(count)d records per hour. Please try again later.") % {"count": UPLOADS_AN_HOUR},
            )
        elif LARGE_BYTES < file.size <= MAX_BYTES and not allow("large-upload", "site", LARGE_UPLOADS_AN_HOUR, 3600):
            form.add_error(
                "record", _("The site has had too many records over 1 MB this hour. Please try again later.")
            )
        else:
            try:
                named = sees_typed_text(request.user, request.club)
                upload = uploads.keep(request.club, file.read(MAX_BYTES + 1), with_names=named)
                return redirect(request.club.url("match", upload.token))
            except RecordError as error:
                form.add_error("record", f"{file.name}: {error.worded(translation)}")
    return render(request, "games/history/upload.html", {"form": form})


def _shares(sheet: Sheet, seat: int, played: list[Step]) -> list[dict[str, Any]]:
    """How many plays and flips each of a pair made."""
    if not sheet.seats[seat].is_pair:
        return []
    made = Counter(
        (step.event.by or 0, step.event.do) for step in played if step.event.seat == seat and not step.lost_race
    )
    people = enumerate(sheet.seats[seat].occupants)
    return [{"name": one.name, "plays": made[by, "play"], "flips": made[by, "flip"]} for by, one in people]


def _chosen_seat(request: ClubRequest, sheet: Sheet, number: int) -> int:
    """Of the seats that played the round: the one asked for, else the visitor's own, else the first.

    A sealed match is studied only from its player's own seat.
    """
    if sheet.sealed and (own := sheet.seat_of(request.user.pk)) is not None:
        return own
    seats = {str(seat): seat for seat, size in enumerate(sheet.round(number).nertz_sizes) if size}
    wanted = (request.GET.get("seat", ""), str(sheet.seat_of(request.user.pk)), *seats)
    return next(seats[choice] for choice in wanted if choice in seats)
