"""Frames in, dice and throws out."""

from .frame import Frame
from .pictures import PictureError, open_picture
from .reader import Reader
from .reading import SeenDie

__all__ = ["Frame", "PictureError", "Reader", "SeenDie", "open_picture"]
