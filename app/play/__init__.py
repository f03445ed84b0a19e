"""The table in play: what each action does to the game and the log."""
