"""What can go wrong with the record. Every message is written for the player."""


class LogError(Exception):
    """A data folder, an archive or a request for a record that cannot be used."""


class NotFoundError(LogError):
    pass


class StorageError(LogError):
    """The disk refused a write. Nothing of the action was stored."""
