"""Where the tray is, pixels to millimetres, and which way is up at each pixel."""

from .errors import CalibrationError
from .profile import Pose, Profile
from .view import TrayView

__all__ = ["CalibrationError", "Pose", "Profile", "TrayView"]
