"""The one exception that users see."""


class BrownfieldError(Exception):
    """Brownfield could not answer. `message` names the cause and `hint` the remedy."""

    def __init__(self, message: str, hint: str) -> None:
        super().__init__(message, hint)
        self.message = message
        self.hint = hint

    def __str__(self) -> str:
        return self.message
