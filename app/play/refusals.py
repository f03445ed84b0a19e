"""Why an action was not carried out. Every message is written for the player."""


class ConflictError(Exception):
    """The table is not in a state for this, or has moved on since the player looked."""


class ForbiddenError(Exception):
    """The player's key does not allow it."""


def ensure(allowed: object, reason: str) -> None:
    if not allowed:
        raise ConflictError(reason)
