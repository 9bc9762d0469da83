from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.core.signing import BadSignature
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST, require_safe

from accounts.decorators import PlayerRequest
from accounts.models import User
from games.forms.challenges import SubscriptionForm
from games.models.inbox import Notice, Subscription
from games.services import inbox

PAGE = 30


@login_required
@require_safe
@never_cache
def inbox_page(request: PlayerRequest) -> HttpResponse:
    user = request.user
    page = Paginator(Notice.objects.filter(user=user).select_related("actor"), PAGE).get_page(request.GET.get("page"))
    inbox.mark_read(user, pk__in=[notice.pk for notice in page])
    context = {
        "page": page,
        "dead_ends": inbox.dead_ends(user, page),
        "site_sends_mail": settings.MAIL_ENABLED,
        "has_address": inbox.has_confirmed_address(user),
        "subscription": Subscription.objects.filter(user=user).first(),
        "form": SubscriptionForm(),
    }
    return render(request, "games/inbox/page.html", context)


@require_safe
@never_cache
def bell(request: HttpRequest) -> HttpResponse:
    """A page asks each time that it connects, so this is also where it learns of an invitation that it missed."""
    response = render(request, "games/inbox/bell.html")
    if isinstance(request.user, User) and inbox.unread(request.user):
        response["HX-Trigger"] = "nertz:invitations"
    return response


@login_required
@require_POST
def choose_mail(request: PlayerRequest) -> HttpResponse:
    form = SubscriptionForm(request.POST)
    if "stop" in request.POST:
        Subscription.objects.filter(user=request.user).delete()
        messages.success(request, _("You won’t get any more notices by email."))
    elif not (settings.MAIL_ENABLED and inbox.has_confirmed_address(request.user)):
        messages.error(request, _("Email needs a confirmed address, and a site that can send it."))
    elif form.is_valid():
        origin = request.build_absolute_uri("/").removesuffix("/")
        Subscription.objects.update_or_create(user=request.user, defaults=form.cleaned_data | {"origin": origin})
        messages.success(request, _("From now on, you’ll also get your notices by email."))
    else:
        messages.error(request, _("Choose your time zone from the list."))
    return redirect("inbox")


@csrf_exempt  # A mail program posts here with no session; the signed token is the proof.
def unsubscribe(request: HttpRequest, token: str) -> HttpResponse:
    """A GET changes nothing, since mail scanners follow links."""
    try:
        subscription = Subscription.objects.filter(user=int(inbox.unsubscribe_signer().unsign(token)))
    except BadSignature:
        raise Http404 from None
    if request.method == "POST":
        subscription.delete()
    return render(request, "games/inbox/unsubscribe.html", {"subscribed": subscription.exists()})
