"""One module or package a game. Each has a `RULES`, which the registry finds."""
