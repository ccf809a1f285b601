"""The worker that is kept between small batches."""

import os
import signal
from itertools import count

import pytest

from brownfield.mapping.standby import keeping_a_worker
from brownfield.mapping.workers import Work

pytestmark = pytest.mark.filterwarnings("ignore:.*fork")
CALLS = count(1)


class LargeFiles:
    def read(self, path, blob):
        return b" " * 40_000


def note_call(reader, path, blob):
    """The process, and how many calls it has made."""
    if path == "fatal":
        os.kill(os.getpid(), signal.SIGKILL)
    return os.getpid(), next(CALLS)


WORK = Work(note_call, lambda path, blob: "crashed", LargeFiles())


def results_for(*paths):
    with WORK.started([(path, "") for path in paths]) as batches:
        return [result for batch in batches for result in batch]


@pytest.fixture(autouse=True, params=["fork", "spawn"])
def start_method(request, monkeypatch):
    monkeypatch.setenv("BROWNFIELD_START_METHOD", request.param)


def test_one_worker_serves_the_block_and_ends_with_it():
    with keeping_a_worker():
        [(worker, _)] = results_for("a")
        with keeping_a_worker():
            assert results_for("b") == [(worker, 2)]
        assert results_for("c") == [(worker, 3)]
    with pytest.raises(ProcessLookupError):
        os.kill(worker, 0)


def test_a_file_that_kills_it_costs_only_itself():
    with keeping_a_worker():
        results_for("a")
        assert [each == "crashed" for each in results_for("b", "fatal", "c")] == [False, True, False]
        [(worker, _)] = results_for("d")
        assert results_for("e") == [(worker, 2)]


def test_a_job_that_was_anticipated_is_not_done_again():
    with keeping_a_worker():
        [(worker, _)] = results_for("a")
        WORK.anticipate([("c", "")])
        assert results_for("b", "c") == [(worker, 3), (worker, 2)]


def test_dying_on_an_anticipated_job_harms_no_other():
    with keeping_a_worker():
        results_for("a")
        WORK.anticipate([("fatal", "")])
        assert "crashed" not in results_for("b", "c")


def test_results_that_were_left_unread_do_not_answer_the_next_batch():
    with keeping_a_worker():
        with WORK.started([("fatal", "")]):
            pass
        with WORK.started([("a", ""), ("b", "")]) as batches:
            [left] = next(batches)
        assert results_for("c") not in ([left], ["crashed"])
