"""A club's word list and its audit log."""

from django.contrib import messages
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from accounts.models import User
from accounts.text import name_key
from accounts.words import has_bad_word
from clubs.audit import record
from clubs.forms import SearchForm
from clubs.members import changing
from clubs.models import AuditEntry
from clubs.permissions import require_open
from clubs.scope import ClubRequest
from clubs.views.common import page_of
from moderation import powers
from moderation.forms import WordsForm
from moderation.views.common import mod_page


@mod_page
def words(request: ClubRequest, actor: User) -> HttpResponse:
    club = request.club
    require_open(actor, club)
    powers.require(powers.may_read_words(actor, club), "The word list is typed text, which family mode hides.")
    form = WordsForm(request.POST if request.method == "POST" else None, initial={"words": club.extra_words})
    if form.is_valid():
        with changing(club):
            before, club.extra_words = set(club.extra_words.splitlines()), form.cleaned_data["words"]
            club.save(update_fields=["extra_words"])
            after = set(club.extra_words.splitlines())
            for verb, changed in (("added to", after - before), ("took out of", before - after)):
                if changed:
                    record(club, actor, f"{verb} the word list", detail=", ".join(sorted(changed)))
        messages.success(request, "The word list is saved.")
        return redirect(request.path)
    query = SearchForm(request.GET).text
    stopped = has_bad_word(query, club.extra_words.splitlines())
    return render(request, "moderation/words.html", {"form": form, "query": query, "stopped": stopped})


@mod_page
def club_log(request: ClubRequest, actor: User) -> HttpResponse:
    return log(request)


def log(request: HttpRequest, *, whole_site: bool = False) -> HttpResponse:
    entries = AuditEntry.objects.select_related("club", "actor", "target")
    if query := SearchForm(request.GET).text:
        found = Q(action__icontains=query) | Q(detail__icontains=query)
        if key := name_key(query):
            found |= Q(actor__name_key__contains=key) | Q(target__name_key__contains=key)
        entries = entries.filter(found)
    context = {"page": page_of(request, entries), "query": query, "whole_site": whole_site}
    return render(request, "moderation/log.html", context)
