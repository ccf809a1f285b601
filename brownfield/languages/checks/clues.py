"""The words by which programs in any language, on any framework, name what protects them.

A clue proves less than a `Sign`, so it counts only where it is nearly all that an edit takes away.
"""

from typing import Literal

import msgspec

from brownfield.languages.checks.statements import CALL_ALONE

Clue = Literal["access", "validation", "lock", "protection"]

_HOLDER = r"(?i:owner|user|author|account|tenant|team|org(?:ani[sz]ation)?|household|group|workspace|company|customer)"
# A condition that confines a query to the rows of whoever asks.
_OWN_ROWS = (
    rf"""\b(?:\w*?__)?{_HOLDER}(?i:_?+(?:id|uuid|pk))?(?: ?[=!]==? ?|=|: |['"](?:,| =>|:) |\.eq\()"""
    rf"[&$@]?(?:[\w()]++(?:\.|->))*?(?P<asker>(?i:(?:get_?)?(?:current_?)?){_HOLDER})"
    rf"|\b(?:whereBelongsTo|for_?[uU]ser|owned_?[bB]y|policy_scope)\b"
)
_MAY = (
    r"\b(?i:authori[sz]e[!(]|can(?:not)?[?(]|(?:is_?|user_?)?can_?(?:manage|edit|delete|read|write|update|access|admin)\w*+"
    r"|is_?(?:admin\w*+|staff|superuser|owner|moderator|authenticated|allowed|authori[sz]ed)|(?:admin|moderator)\?"
    r"|\w+able_?(?:by|to)\w*+|has_?(?:any_?)?(?:role|perm|access|scope|authority|privilege)\w*+"
    r"|(?:check|require|ensure|verify|assert)\w{0,20}?(?:perm|access|restriction|owner|admin|role|password)\w*+)"
    r"|\b\w*Permissions?(?=[,)\]])|\b[pP]erm(?:s|issions?)?\.\w|\broles?: [\w.'\"\[]*?(?i:admin)|\badmin: true"
    r"|\b(?:Admin|Owner|Manager)(?=Headers|User\b|Guard)"
    r"|\b\w*?(?i:(?:visible|accessible)_?(?:to|by)\w*+|privacy_?filter|raise_not_\w+able|(?:admin|owner|users)s?_?only)\b"
    r"|\b(?:signed|logged)_in\b|\.middleware\b(?=[,.])|\bHash::check\b|\bbcrypt\.[cC]\w++|\bpassword_verify\b"
)


class Wording(msgspec.Struct, frozen=True):
    """How one kind of clue is written."""

    words: str  # in lower case; text without any of them is not searched
    pattern: str


CLUES: dict[Clue, Wording] = {
    "access": Wording(
        "owner user author account tenant team org household group workspace company customer belongs _by policy can "
        "admin staff moderator authenticated allowed able role perm access scope privilege restriction password "
        "manager hash bcrypt _in middleware visible privacy only",
        f"(?P<rows>{_OWN_ROWS})|(?:{_MAY})(?!: | = )",
    ),
    "validation": Wording(
        "valid check ensure require verify uniqueness rulefor",
        r"(?<!= )\b(?i:validate\w*+|validator)\(|\.RuleFor\(|\bEnsure\.That\(|\buniqueness: |@require_\w++"
        # A call whose result nobody takes, so that all it can do is to fail.
        rf"|{CALL_ALONE}"
        r"(?:(?:[cC]heck|[eE]nsure|require|[vV]erify)"
        r"(?!_?(?i:dir|file\b|folder|not_?null|sync))(?:_|[A-Z])\w*+|\w+_check)!?\((?!\))"
        r"(?![^\n]*[:&|]\r?(?m:$))",
    ),
    "lock": Wording(
        "transaction lock rollback concurrent volatile atomic forupdate",
        r"\btransaction\(\)|\block: |\.(?i:rollback)\(|\bConcurrent(?:Hash|Linked|Dictionary|Bag|Queue)\w*+"
        r"|\bvolatile\b|\bAtomic(?:Integer|Long|Boolean|Reference)\b|\.forUpdate\(",
    ),
    "protection": Wording(
        "limit ct_eq constant saniti maxbytes timeout",
        r"\b(?i:rate_?limit\w*+|ct_eq|constant_?time\w*+|saniti[sz]e\w*+|LimitReader|MaxBytesReader|WithTimeout)\("
        r"|\btimeout=\w|\bRateLimit\w*+\.\w++\(",
    ),
}
# A new word that may ask the same question in another way.
MAY_ASK = r"(?i)own|perm|auth|admin|role|access|valid|lock|limit|atomic|sync|safe"
# A line that asks for a permission, and the words that say how much of one.
ASKS_PERMISSION = (
    rf"{_MAY}|(?:@|\[)\w*?(?i:authori[sz]e|permi|role|secured|admin|authed|scope|guard|granted)|\baccess\.\w++\("
    r"""|(?<=, )["']\w++:\w++["']\)"""
)
DEGREE_WORDS = "admin owner manage moderator staff super elevat delete destroy writ update edit create"
# What stands at or above a condition of a query, or before a comparison of owners.
QUERY = r"(?i)\b(?:if|unless)\b.*[=!]=|where|filter|find|query|select|\bget\w*+\(|scope|exclude|count\(|exists"
