"""Form fields whose text is cleaned for storing before its length is judged."""

from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from accounts.models import User
from accounts.search import player_named
from accounts.text import clean_address, clean_line, clean_paragraphs, readable_address


class LineField(forms.CharField):
    def to_python(self, value: Any) -> str:
        return clean_line(super().to_python(value) or "")


class ParagraphsField(forms.CharField):
    def to_python(self, value: Any) -> str:
        return clean_paragraphs(super().to_python(value) or "")


class PlayerField(forms.CharField):
    """A typed name, which becomes its player."""

    def clean(self, value: Any) -> User | None:
        name = clean_line(super().clean(value))
        self.validate(name)
        return player_named(name) if name else None


class AddressField(forms.EmailField):
    # Not type=email, which some browsers refuse for a pasted address, and others rewrite.
    widget = forms.TextInput(
        {"inputmode": "email", "autocomplete": "email", "autocapitalize": "none", "spellcheck": "false"}
    )

    def __init__(self, **options: Any) -> None:
        super().__init__(max_length=254, **options)

    def prepare_value(self, value: Any) -> str:
        return readable_address(value or "")

    def to_python(self, value: Any) -> str:
        return clean_address(super().to_python(value) or "")

    def validate(self, value: str) -> None:
        super().validate(value)
        if not value.isascii():
            raise ValidationError(_("We can’t send email to that address. Please check its spelling."), "invalid")
