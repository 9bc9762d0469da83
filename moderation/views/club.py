"""A club's word list and its audit log."""

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from accounts.models import User
from accounts.search import matching
from clubs.forms import SearchForm
from clubs.models import AuditEntry
from clubs.scope import ClubRequest
from clubs.views.common import page_of
from moderation.forms import WordsForm
from moderation.services import word_lists
from moderation.views.common import mod_page


@mod_page
def words(request: ClubRequest, actor: User) -> HttpResponse:
    club = request.club
    word_lists.require_may_edit(club, actor)
    form = WordsForm(request.POST if request.method == "POST" else None, club)
    if form.is_valid():
        try:
            word_lists.change(club, actor, form.edits)
        except ValidationError as refusal:
            form.add_error(None, refusal)
        else:
            messages.success(request, "The word lists are saved.")
            for phrase in form.new_phrases[:1]:
                messages.info(request, f"“{phrase}” is one phrase. To block each word, put commas between them.")
            return redirect(request.path)
    query = SearchForm(request.GET).text
    return render(request, "moderation/words.html", {"form": form, "query": query, "word": club.bad_word_in(query)})


@mod_page
def club_log(request: ClubRequest, actor: User) -> HttpResponse:
    return log(request)


def log(request: HttpRequest, *, whole_site: bool = False) -> HttpResponse:
    query = SearchForm(request.GET).text
    found = matching(query, "action", "detail", "actor__username", "target__username")
    entries = AuditEntry.objects.filter(found).select_related("club", "actor", "target")
    context = {"page": page_of(request, entries), "query": query, "whole_site": whole_site}
    return render(request, "moderation/log.html", context)
