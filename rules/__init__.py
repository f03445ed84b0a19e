"""Dice values and positions in, outcomes out. Nothing here touches a camera, clock or disk."""
