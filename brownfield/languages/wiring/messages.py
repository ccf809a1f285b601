"""Commands and events that a bus hands to their handlers, which no caller names: MediatR's, Spring's and the like."""

import re
from collections.abc import Iterable, Iterator

from brownfield.languages.wiring.framework import Framework, WiredFile
from brownfield.languages.wiring.hierarchy import last_word
from brownfield.languages.wiring.notes import Ask, Offer
from brownfield.languages.wiring.source import SourceText
from brownfield.patterns import regex
from brownfield.text import quoted

_TYPE = r"(\\?(?:\w++[.\\])*[A-Z]\w*+)"
_SPRING = (
    rf"EventListener\b(?:\([^()]*+\))?[^(){{;]{{1,200}}+\(\s*+(?:final |\w++: )?{_TYPE}",
    rf"ApplicationListener<{_TYPE}>",
)
# By language: how a handler says which type of message it takes.
_HANDLING = {
    "csharp": (rf"[:,]\s*+I(?:(?:Request|Notification|Command|Query|\w*Event)Handler|Consumer)<{_TYPE}\s*+[,>]",),
    "typescript": (rf"@(?:Command|Query|Events)Handler\({_TYPE}",),
    "java": _SPRING,
    "kotlin": _SPRING,
    "php": (rf"function (?:handle|__invoke)\(\s*+{_TYPE} \$(?:event|message|command|query)\s*+\)",),
}
_SENDING = regex(
    r"(?:[.>](?:Send|Publish|Dispatch)(?:Async)?|Bus\.(?:execute|publish)|publishEvent|DomainEvent|[>:]dispatch|event)"
    rf"\(\s*+(?:new {_TYPE}|([A-Z]\w*+)\(|(\$?[a-z]\w*+)\s*+[,)])"
)
_SENDING_ITSELF = regex(r"::dispatch\(")
_TYPE_BEFORE = regex(rf"{_TYPE}\Z")
_LONGEST_NAME = 200


class HandledMessage(Offer, frozen=True):
    """A type of message that the file handles."""

    name: str  # as written
    scope: str

    def keys(self) -> Iterable[str]:
        return (last_word(self.name),)


class SentMessage(Ask, frozen=True):
    """A type of message that the file gives to a bus."""

    name: str  # as written
    scope: str


class Messages(Framework):
    """Links the sender of a message to its handlers, where both mean the same type of the repository."""

    @classmethod
    def read(cls, source: SourceText) -> Iterator[HandledMessage | SentMessage]:
        for pattern in _HANDLING[source.language or ""]:
            yield from (HandledMessage(each[1], source.namespace) for each in source.find(re.compile(pattern)))
        for call in source.find(_SENDING):
            if name := call[1] or call[2] or declared_type(call[3], source, call.start()):
                yield SentMessage(source.line_at(call.start()), name, source.namespace)
        for call in source.find(_SENDING_ITSELF):
            if named := _TYPE_BEFORE.search(source.text, max(0, call.start() - _LONGEST_NAME), call.start()):
                yield SentMessage(source.line_at(call.start()), named[1], source.namespace)

    def link(self, file: WiredFile) -> None:
        locate = self.matcher.language(file.path).locate
        for sent in file.notes(SentMessage):
            for path, handled in self.project.offering(HandledMessage, last_word(sent.name)):
                taken = self.matcher.language(path).locate(path, handled.name, handled.scope)
                if not self.project.is_test(path) and set(taken) & set(locate(file.path, sent.name, sent.scope)):
                    file.wire([path], sent.line, how=f"sends {quoted(last_word(sent.name))}, which is handled in")


def declared_type(variable: str, source: SourceText, use: int) -> str:
    """The type that a parameter or variable was last given, in the few lines before a use."""
    name = re.escape(variable)
    given = re.compile(rf"(?<![\w$]){name}(?: = (?:new )?|: ){_TYPE}|(?<![\w.\\]){_TYPE} {name}\b")
    found = given.findall(source.uncommented, max(0, use - 10 * _LONGEST_NAME), use)
    return "".join(found[-1]) if found else ""
