"""Brownfield's comment on a pull request. Its hidden first line marks it as ours, and stores the `--raise` opinions."""

import base64
import re
from contextlib import suppress

import msgspec

from brownfield.change.request import LEVELS, Opinion
from brownfield.errors import BrownfieldError
from brownfield.github.client import Client, Comment
from brownfield.patterns import regex
from brownfield.render.change import change_comment
from brownfield.review.links import site_of_pull_request
from brownfield.review.routing import Review

# Only the first line counts, and no text from a repository can stand there.
_FIRST_LINE = regex(r"<!-- brownfield:review raises=([A-Za-z0-9+/=]*) -->")
_WITHDRAWN = "The latest commit has no rating, so a human must merge this. The run's log says why."
_MOST_RAISES = 12
_LONGEST_REASON = 1000  # bytes


class Raise(msgspec.Struct, frozen=True):
    """An outside opinion, and the commit that it was given for."""

    sha: str
    opinion: Opinion


class OwnComments(msgspec.Struct, frozen=True):
    """Brownfield's comments, oldest first. There is one, unless two runs posted at the same moment."""

    comments: list[Comment]

    def raises(self) -> list[Raise]:
        """The stored opinions of all commits, newest first."""
        return [each for comment in reversed(self.comments) for each in _raises_in(comment)]

    def raises_to_keep(self, sha: str | None, given: list[Opinion]) -> list[Opinion]:
        """The stored opinions of one commit, without those that were given again."""
        known = list(map(_shortened, given))
        return [each.opinion for each in self.raises() if each.sha == sha and each.opinion not in known]

    def rate(self, sha: str) -> bool:
        """Whether the newest comment is a rating of this commit."""
        return bool(self.comments) and self.comments[-1].body.rstrip().endswith(f" sha={sha} -->")


def find_own_comments(client: Client) -> OwnComments:
    """Finds them by both author and first line, as every workflow in a repository writes under one name."""
    marked = [comment for comment in client.comments() if _FIRST_LINE.match(comment.body)]
    login = client.own_login().lower() if marked else ""
    return OwnComments([comment for comment in marked if comment.user and comment.user.login.lower() == login])


def post_comment(client: Client, review: Review, own: OwnComments, tagged: list[str]) -> str:
    """Creates or updates the comment, and says which. `tagged` are valid handles, and the only people it notifies."""
    body = _body(review, own, tagged)
    if not own.comments:
        client.add_comment(body)
        return "created"
    *duplicates, current = own.comments
    is_unchanged = current.body.rstrip() == body
    try:
        if not is_unchanged:
            client.edit_comment(current, body)
    except BrownfieldError:
        with suppress(BrownfieldError):
            withdraw_comments(client, own)
        raise
    for duplicate in duplicates:  # whose raises the current one now holds
        client.delete_comment(duplicate)
    return "unchanged" if is_unchanged else "updated"


def withdraw_comments(client: Client, own: OwnComments) -> None:
    """Replaces the rating and its marker with a notice, and keeps the stored opinions."""
    for comment in own.comments:
        notice = f"{_first_line(comment)[0]}\n{_WITHDRAWN}"
        try:
            if comment.body.rstrip() != notice:
                client.edit_comment(comment, notice)
        except BrownfieldError:
            if _raises_in(comment):  # deleting it would lower the next verdict
                raise
            client.delete_comment(comment)


def _body(review: Review, own: OwnComments, tagged: list[str]) -> str:
    assert review.head_sha and review.pull_request
    strongest = sorted(review.opinions, key=lambda opinion: -LEVELS.index(opinion.level))
    # Those of earlier commits stay too, or pushing away and back again would shed a raise.
    raises = list(dict.fromkeys([Raise(review.head_sha, _shortened(each)) for each in strongest] + own.raises()))
    encoded = base64.b64encode(msgspec.json.encode(raises[:_MOST_RAISES])).decode()
    first_line = f"<!-- brownfield:review raises={encoded} -->\n"
    request = f"\n{' '.join(tagged)}: this change is high risk, so please decide who reviews it.\n" if tagged else ""
    return change_comment(review, site_of_pull_request(review.pull_request), first_line, request).rstrip("\n")


def _first_line(comment: Comment) -> re.Match[str]:
    match = _FIRST_LINE.match(comment.body)
    assert match
    return match


def _raises_in(comment: Comment) -> list[Raise]:
    try:
        return msgspec.json.decode(base64.b64decode(_first_line(comment)[1]), type=list[Raise])
    except (ValueError, msgspec.DecodeError) as error:
        message = "The first line of Brownfield's comment was edited, so its raises cannot be read."
        raise BrownfieldError(message, "Delete the comment, and run it again with any `--raise`.") from error


def _shortened(opinion: Opinion) -> Opinion:
    reason = opinion.reason.encode(errors="replace")[:_LONGEST_REASON].decode(errors="ignore")
    return msgspec.structs.replace(opinion, reason=reason)
