"""Brownfield's own comment: how it is known again, and the raises that it remembers."""

import base64
import re

import msgspec

from brownfield.change.request import LEVELS, Opinion
from brownfield.errors import BrownfieldError
from brownfield.github.client import Client, Comment
from brownfield.render.change import change_comment
from brownfield.render.routing import review_view
from brownfield.review.routing import Review

# Only the first line counts, and no text from a repository can stand there.
_OPENING = re.compile(r"<!-- brownfield:review raises=([A-Za-z0-9+/=]*) -->")
_MOST_RAISES = 12
_LONGEST_REASON = 1000  # bytes


class Raise(msgspec.Struct, frozen=True):
    sha: str
    opinion: Opinion


class Posted(msgspec.Struct, frozen=True):
    comment: Comment | None
    raises: list[Raise]

    def opinions_to_add(self, sha: str | None, given: list[Opinion]) -> list[Opinion]:
        known = list(map(_shortened, given))
        return [each.opinion for each in self.raises if each.sha == sha and each.opinion not in known]


def find_posted(client: Client) -> Posted:
    """Both the author and the opening must be ours: every workflow in a repository writes under one name."""
    marked = [comment for comment in client.comments() if _OPENING.match(comment.body)]
    login = client.own_login().lower() if marked else ""
    own = [comment for comment in marked if comment.user and comment.user.login.lower() == login]
    return Posted(own[-1] if own else None, [each for comment in reversed(own) for each in _raises_in(comment)])


def comment_body(review: Review, posted: Posted, tagged: list[str]) -> str:
    """`tagged` are valid handles, and the only people whom the comment notifies."""
    assert review.head_sha
    strongest = sorted(review.opinions, key=lambda opinion: -LEVELS.index(opinion.level))
    # Those of earlier commits stay too, or pushing away and back again would shed a raise.
    raises = list(dict.fromkeys([Raise(review.head_sha, _shortened(each)) for each in strongest] + posted.raises))
    encoded = base64.b64encode(msgspec.json.encode(raises[:_MOST_RAISES])).decode()
    plea = f"\n{' '.join(tagged)}: this change is high risk, so please decide who reviews it.\n" if tagged else ""
    return change_comment(review, review_view(review), f"<!-- brownfield:review raises={encoded} -->\n", plea)


def _raises_in(comment: Comment) -> list[Raise]:
    opening = _OPENING.match(comment.body)
    assert opening
    try:
        return msgspec.json.decode(base64.b64decode(opening[1]), type=list[Raise])
    except (ValueError, msgspec.DecodeError) as error:
        message = "The first line of Brownfield's comment was edited, so its raises cannot be read."
        raise BrownfieldError(message, "Delete the comment, and run it again with any `--raise`.") from error


def _shortened(opinion: Opinion) -> Opinion:
    reason = opinion.reason.encode(errors="replace")[:_LONGEST_REASON].decode(errors="ignore")
    return msgspec.structs.replace(opinion, reason=reason)
