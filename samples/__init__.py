"""Rendered pictures and a rendered clip, for the demo and the tests."""

from pathlib import Path

__all__ = ["CLIP", "PICTURES"]

CLIP = Path(__file__).parent / "throws.mp4"  # clips.jsonl beside it lists the throws
PICTURES = Path(__file__).parent / "pictures"  # a labelled folder
