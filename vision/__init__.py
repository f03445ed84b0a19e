"""Frames in, dice and throws out."""
