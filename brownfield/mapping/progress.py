"""How a long update tells its caller what is going on."""

import sys


class Progress:
    """Receives news of an update. This one prints only notices; the command line's also draws bars."""

    def advance(self, task: str, done: int, total: int) -> None:
        """Reports that `done` out of `total` steps of `task` are finished."""

    def notice(self, message: str) -> None:
        """Tells the user something at once, on stderr."""
        print(message, file=sys.stderr)
