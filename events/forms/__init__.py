from events.forms.event import EventForm
from events.forms.organizing import CorrectionForm, EntrantForm, SwapForm, chosen_entry
from events.forms.times import TimeForm

__all__ = ["CorrectionForm", "EntrantForm", "EventForm", "SwapForm", "TimeForm", "chosen_entry"]
