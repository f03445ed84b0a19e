"""The one error that the rules raise."""


class RuleError(ValueError):
    """Something that the rules refuse. The message is written for the player."""


def require(allowed: object, reason: str) -> None:
    if not allowed:
        raise RuleError(reason)
