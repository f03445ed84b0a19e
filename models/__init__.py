"""The trained networks and their runners."""
