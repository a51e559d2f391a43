class InfeasibleError(ValueError):
    """No clustering meets the size limits and links. The message says why."""


class NotOptimalWarning(UserWarning):
    """The search ended before its clustering was proved optimal."""
