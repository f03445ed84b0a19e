"""The stored calibration of a data folder, and the routes of the guided page."""

from .routes import router
from .store import Calibrations

__all__ = ["Calibrations", "router"]
