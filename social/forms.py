from django import forms
from django.utils.translation import gettext_lazy as _

from accounts.models import SeenBy


class SeenByForm(forms.Form):
    seen_by = forms.ChoiceField(
        choices=SeenBy.choices, widget=forms.RadioSelect, label=_("Who sees that I’m online"), label_suffix=""
    )
