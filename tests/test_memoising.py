import importlib
import pkgutil
from functools import cached_property
from inspect import isclass, isfunction

import brownfield.languages
from brownfield.memoising import RecentlyUsed, memoised, memoised_with


class Counter:
    def __init__(self):
        self.calls = 0

    @memoised
    def doubled(self, number):
        self.calls += 1
        return 2 * number

    @memoised_with("loop")
    def looping(self, name):
        return f"{name}:{self.looping(name)}"


def test_each_object_works_an_answer_out_once():
    one, other = Counter(), Counter()
    assert [one.doubled(2), one.doubled(2), one.doubled(3), other.doubled(2)] == [4, 4, 6, 4]
    assert (one.calls, other.calls) == (2, 1)


def test_a_question_that_comes_back_to_itself_gets_the_stand_in():
    counter = Counter()
    assert [counter.looping("a"), counter.looping("a")] == ["a:loop", "a:loop"]


def test_no_binder_overrides_a_memoised_method():
    modules = pkgutil.walk_packages(brownfield.languages.__path__, "brownfield.languages.")
    binders = (importlib.import_module(module.name) for module in modules if ".binding" in module.name)
    classes = {each for module in binders for each in vars(module).values() if isclass(each)}
    assert classes
    overriding = [
        f"{each.__module__}.{each.__name__}.{name}"
        for each in classes
        for name, member in vars(each).items()
        if isfunction(member) and any(isinstance(vars(base).get(name), cached_property) for base in each.__mro__[1:])
    ]
    assert not overriding


def test_what_was_used_longest_ago_makes_room():
    recent = RecentlyUsed(most_bytes=25_000)
    recent.keep("a", 1, 10_000)
    recent.keep("b", 2, 10_000)
    assert recent.get("a") == 1
    recent.keep("c", 3, 10_000)
    assert [recent.get(key) for key in "abc"] == [1, None, 3]


def test_a_value_over_the_bound_is_not_kept():
    recent = RecentlyUsed(most_bytes=25_000)
    recent.keep("a", 1, 10_000)
    recent.keep("huge", 2, 30_000)
    assert [recent.get("a"), recent.get("huge")] == [1, None]
