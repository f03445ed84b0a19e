"""The one error that calibration raises."""


class CalibrationError(ValueError):
    """Marks, a picture or a file that give no calibration. The message says why."""
