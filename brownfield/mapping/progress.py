"""How a long update tells its caller what is going on."""

import sys


class Progress:
    """Silent but for notices. The command line overrides it to draw bars."""

    def advance(self, task: str, done: int, total: int) -> None:
        """`done` out of `total` steps of `task` are finished."""

    def notice(self, message: str) -> None:
        print(message, file=sys.stderr)
