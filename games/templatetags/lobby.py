import json
from typing import Any

from django import template
from django.http import HttpRequest
from django.utils.translation import ngettext
from msgspec.structs import asdict

from accounts.models import User
from games.engine.rules import PRESETS, Rules
from games.forms.rules import RulesForm
from games.models import TableSeat
from games.models.chat import Phrase
from games.presets import DESCRIBED_PRESETS, Preset
from games.services import way_back

register = template.Library()


@register.simple_tag
def seat_to_return_to(request: HttpRequest) -> TableSeat | None:
    user = getattr(request, "user", None)
    return way_back.seat_anywhere(user, request.session.get(way_back.DISMISSED)) if isinstance(user, User) else None


@register.inclusion_tag("games/lobby/rule_fields.html")
def rule_fields(form: RulesForm) -> dict[str, Any]:
    """The presets, with every house rule folded away beneath."""
    fields = [form[rule] for rule in form.fields if rule in Rules.__struct_fields__]
    presets = {
        preset.name: {
            "text": _summary(preset),
            "values": {rule: str(to) for rule, to in asdict(PRESETS[preset.name]).items()},
        }
        for preset in DESCRIBED_PRESETS
    }
    preset = form["preset"].value()
    return {
        "form": form,
        "fields": fields,
        "presets": json.dumps(presets),
        "summary": presets.get(preset, {}).get("text", ""),
        "unfolded": preset not in presets or any(field.errors for field in fields),
    }


def _summary(preset: Preset) -> str:
    length = ngettext("About %(count)d minute", "About %(count)d minutes", preset.minutes) % {"count": preset.minutes}
    return " · ".join([str(preset.purpose), *preset.phrases, length])


@register.simple_tag
def quick_phrases() -> dict[str, list[Phrase]]:
    words = [phrase for phrase in Phrase if phrase.is_words]
    return {"words": words, "reactions": [phrase for phrase in Phrase if phrase not in words]}
