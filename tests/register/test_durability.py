"""A confirmed save survives kill -9, a full disk and other writers."""

import os
import random
import signal
import sqlite3
import time
from collections import Counter
from contextlib import closing

import pytest

from glyscreen.errors import GlyscreenError
from glyscreen.history.erasure import erasure
from glyscreen.register.store import open_register

pytestmark = [
    pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork"),
    pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning"),
]
KILLS = 200


def records(code, count):
    return (
        {"participant_code": code, "record_id": f"{code}-{n}", "age": "50", "village": "v" * 300} for n in range(count)
    )


def save(path, code, visits=1):
    with open_register(path, create=True, verify=False) as register:
        register.add(records(code, visits))


def stored(path):
    """How many visits each code has, in a register that SQLite finds whole."""
    with open_register(path) as register:
        counts = Counter(row.code for row in register.rows() if row.code)
    with closing(sqlite3.connect(path)) as database:
        assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    return counts


def in_child(work):
    """Start `work(say)` in a process. Gives its id, and the pipe on which `say` writes lines."""
    reader, writer = os.pipe()
    if pid := os.fork():
        os.close(writer)
        return pid, os.fdopen(reader)
    try:
        work(lambda line: os.write(writer, f"{line}\n".encode()))
        os._exit(0)
    finally:
        os._exit(1)


def finish(pid, pipe):
    with pipe:
        return pipe.read().splitlines(), os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])


def test_200_kills_at_random_moments_lose_no_confirmed_save_and_leave_no_half(tmp_path):
    path, moments = tmp_path / "register.sqlite", random.Random(5)
    confirmed, in_mid_write = set(), 0
    started = time.perf_counter()
    for number in range(10):
        save(path, f"timing-{number}", visits=5)
    one_save = (time.perf_counter() - started) / 10

    for kill in range(KILLS):

        def keep_saving(say, kill=kill):
            say("ready")
            for number in range(10**6):
                save(path, f"{kill}-{number}", visits=5)
                say(f"{kill}-{number}")
                if number == 1:
                    with open_register(path) as register:
                        register.add(records(f"gone-{kill}", 5))
                        register.add([erasure(marks=[f"gone-{kill}-0"])])  # this rewrites the whole file

        pid, pipe = in_child(keep_saving)
        pipe.readline()
        time.sleep(moments.uniform(0, 8 * one_save))
        os.kill(pid, signal.SIGKILL)
        lines, status = finish(pid, pipe)
        assert status == -signal.SIGKILL
        confirmed.update(lines)
        for journal in tmp_path.glob("*-journal"):
            in_mid_write += 1
            assert journal.stat().st_mode & 0o077 == 0
        counts = stored(path)
        assert confirmed <= counts.keys()
        assert set(counts.values()) == {5}
    print(f"{len(confirmed)} confirmed saves; {in_mid_write} kills left a journal")
    assert len(confirmed) > 10
    assert in_mid_write > 5


def test_a_full_disk_refuses_the_save_and_keeps_the_earlier_ones(tmp_path):
    import resource

    path = tmp_path / "register.sqlite"

    def fill(say):
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))
        try:
            for number in range(1000):
                save(path, str(number), visits=5)
                say(number)
        except GlyscreenError as error:
            say(error)

    (*confirmed, message), status = finish(*in_child(fill))
    assert status == 0
    assert "the disk is full" in message
    assert len(confirmed) > 5
    assert stored(path) == dict.fromkeys(confirmed, 5)
    save(path, "after freeing space")
    assert len(stored(path)) == len(confirmed) + 1


def test_writers_at_once_lose_nothing_even_while_creating_the_register(tmp_path):
    path = tmp_path / "new" / "register.sqlite"

    def writer(name):
        return lambda say: [save(path, f"{name}{number}") for number in range(40)]

    children = [in_child(writer(name)) for name in "abc"]
    assert [finish(*child)[1] for child in children] == [0, 0, 0]
    assert len(stored(path)) == 120


def test_a_reader_that_stops_halfway_holds_up_no_writer(tmp_path, monkeypatch):
    monkeypatch.setattr("glyscreen.register.database.WAIT_SECONDS", 0)
    path = tmp_path / "register.sqlite"
    for code in "abc":
        save(path, code)
    with open_register(path) as register:
        people = register.pages()
        next(people)
        save(path, "d")
    assert len(stored(path)) == 4
