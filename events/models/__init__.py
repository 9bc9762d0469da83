from events.models.event import Entry, Event, Format, Pace, Repeat, Way
from events.models.stages import Stage, StageSeat, StageTable

__all__ = ["Entry", "Event", "Format", "Pace", "Repeat", "Stage", "StageSeat", "StageTable", "Way"]
