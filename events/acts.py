from django.db import models


class Act(models.TextChoices):
    """What the audit log says of an event. The entry's detail names it."""

    CREATED = "created_event", "created an event"
    EDITED = "edited_event", "edited an event"
    CANCELED = "canceled_event", "canceled an event"
    TOOK_OVER = "took_over_event", "took over an event"
    REMOVED_TEXT = "removed_event_text", "removed the text of an event"
    REMOVED_ENTRANT = "removed_entrant", "removed an entrant from an event"
    READMITTED = "readmitted_entrant", "let an entrant back into an event"
    GAVE_HEAD_START = "set_event_head_start", "changed a head start in an event"
    RESCHEDULED = "rescheduled_stage", "moved a stage of an event"
    ENDED_STAGE = "ended_stage", "ended a stage of an event early"
    SWAPPED = "swapped_entrants", "swapped two entrants of an event"
    STARTED_TABLE = "started_event_table", "started a table without its absent players"
    CUT_SHORT = "cut_event_table_short", "called the last round at an event’s table"
    CORRECTED = "corrected_result", "corrected a result in an event"
