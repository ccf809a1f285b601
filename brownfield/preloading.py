"""Imports code while the caller waits for git, as the two are most of what a quick command costs."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from threading import Thread


@contextmanager
def preloading(*modules: str, then: Callable[[], object] | None = None) -> Iterator[None]:
    """Imports some modules, and calls `then`, in a thread that ends with the block. No result depends on it.

    Start no worker inside the block: a process with two threads cannot fork.
    """

    def load() -> None:
        with suppress(Exception):  # whoever needs the module will meet the same error
            for module in modules:
                import_module(module)
            if then:
                then()

    if sys.modules.keys() >= set(modules):
        yield
        return
    thread = Thread(target=load)
    thread.start()
    try:
        yield
    finally:
        thread.join()
