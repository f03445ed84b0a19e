"""One module a command or group. Each has `register(cli)` and imports heavy parts only when run."""
