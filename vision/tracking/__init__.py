"""Following dice through a film: frames go in, and immutable accounts of each die come out."""

from .segment import Arrival, Departure, Moment, Segment, State
from .tracker import Hints, Tracker

__all__ = ["Arrival", "Departure", "Hints", "Moment", "Segment", "State", "Tracker"]
