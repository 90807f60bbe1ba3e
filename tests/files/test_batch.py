import csv
import io
import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from glyscreen.register.store import open_register

SAMPLE = Path(__file__).parents[2] / "examples" / "sample.csv"
SAMPLE_ACTIONS = ["routine", "test", "refer", "advise", "urgent", "not_screened", "test", "not_screened", "invalid"]
HEADER = "id,age,sex,village,notes,fasting_glucose_mmol,worker\n"
WELL = "1,22,f,a,,5.0,w\n"
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and limits")


def parsed(text):
    return list(csv.DictReader(io.StringIO(text)))


def test_the_sample_through_every_format(cli, tmp_path):
    done = cli("batch", SAMPLE)
    assert [row["action"] for row in parsed(done.stdout)] == SAMPLE_ACTIONS
    assert "Ignored: 'person'." in done.stderr
    for line, given_line in zip(done.stdout.splitlines(), SAMPLE.read_text().splitlines(), strict=True):
        assert line.startswith(given_line + ",")
    assert cli("batch", "-", stdin=SAMPLE.read_text()).stdout == done.stdout

    cli("batch", SAMPLE, "-o", "1.xlsx")
    (tmp_path / "2.tsv").touch(0o644)
    cli("batch", "1.xlsx", "-o", "2.tsv")
    assert [(tmp_path / name).stat().st_mode & 0o077 for name in ("1.xlsx", "2.tsv")] == [0, 0]
    cli("batch", "2.tsv", "-o", "3.jsonl")
    rows = [json.loads(line) for line in (tmp_path / "3.jsonl").read_text().splitlines()]
    for name in ("action", "previous_action", "previous_action_2"):
        assert [row[name] for row in rows] == SAMPLE_ACTIONS
    assert rows[0]["risk"] == float(parsed(done.stdout)[0]["risk"])


def test_visits_are_joined_on_a_pipe_too(cli):
    text = "participant_code,age,sex,fasting_glucose_mmol\n7,,,7.4\n" + ",22,f,\n" * 100_000 + "7,62,m,\n"
    rows = parsed(cli("batch", stdin=text).stdout)
    assert (len(rows), rows[0]["reasons"]) == (100_002, "diabetes_range")


def test_real_people_get_what_the_sdk_gives(shared_data, batch, screener):
    text = (shared_data / "nhanes-2017-2020.csv").read_text()
    for row, person, result in zip(batch(text), parsed(text), screener.screen_many(parsed(text)), strict=True):
        assert person.items() <= row.items()
        assert (row["action"], row["reasons"].split()) == (result.action, list(result.reasons))
        assert float(row["risk"] or -1) == pytest.approx(-1 if result.risk is None else result.risk, abs=1e-5)


def test_few_people_flagged_points_to_adapt(batch):
    for young, old, is_advised in ((60, 40, True), (50, 50, False), (99, 0, False)):
        notes = []
        batch("age,sex\n" + "20,f\n" * young + "70,m\n" * old + "9,f\n" * 200, notes)
        assert any("glyscreen adapt" in note for note in notes) == is_advised


def test_a_changed_decision_is_flagged(batch):
    rows = batch("age,sex,seen_action\n22,f,routine\n70,m,routine\n70,m,\n")
    assert [row["differs_from_seen"] for row in rows] == ["no", "yes", ""]


@pytest.mark.parametrize(
    ("line", "action"),
    [
        ("2,22,f,Upper,Town,,25,", "invalid"),
        ("2,22,f,,25,w", "invalid"),
        ("2,22,f,a,,25,w,extra", "urgent"),
        ('2,22,f,"a,,25,w"', "invalid"),
        ('2,22,f,"a,,25,w', "urgent"),
        ('2,22,f,"a" b,5\'7",25,w', "urgent"),
        ("2,22,f,a,,25", "urgent"),
        ("2;22;f;a;;25;w", "invalid"),
        ("2,22,f", "invalid"),
    ],
)
def test_a_damaged_row_stays_one_row(batch, line, action):
    rows = batch(HEADER + WELL * 3 + line + "\n" + WELL + '3,22,f,"b, c",,5.0,w\n')
    assert [row["action"] for row in rows] == ["routine"] * 3 + [action] + ["routine"] * 2
    assert set(line.replace('"', "").split(",")) - {""} <= set(",".join(rows[3].values()).replace('"', "").split(","))


def test_a_file_whose_rows_end_at_their_last_answer(batch):
    header, short = "age,sex,weight_kg,fasting_glucose_mgdl\n", "22,f,55\n" * 5
    assert {row["action"] for row in batch(header + short + "22,f,55,90\n")} == {"routine"}
    assert {row["problems"] for row in batch(header + short)} == {"misaligned_row"}


def test_ditto_marks_do_not_tie_rows_together(batch):
    rows = batch(HEADER + '1,22,f,",,25,w\n' + '2,22,f,",,5,w\n' + '3,22,f,a,"one, two\nthree, four",5,w\n')
    assert [(row["action"], row["village"]) for row in rows] == [("urgent", '"'), ("routine", '"'), ("routine", "a")]


def test_a_bad_byte_late_in_a_large_file(batch):
    rows = batch((HEADER + WELL * 50_000).encode() + b"2,22,f,a,,2\x815,w\n3,22,f,\xff,,25,w\n" + WELL.encode())
    assert [row["action"] for row in rows[49_999:]] == ["routine", "invalid", "urgent", "routine"]


@settings(max_examples=500)
@given(st.lists(st.tuples(st.integers(0, 18), st.sampled_from(['"', '"', ",", "\0", "é", ""])), min_size=3, max_size=3))
def test_no_slip_of_the_pen_loses_a_row_or_calls_a_dangerous_reading_routine(batch, slips):
    line = "1,22,f,a,b,25.0,w"
    damaged = [line[:at] + mark + line[at:] if mark else line.replace(",b", "") for at, mark in slips]
    rows = batch(HEADER + WELL + "\n".join(damaged) + "\n" + WELL * 8)
    assert len(rows) == 12
    assert {row["action"] for row in rows[1:4]} <= {"urgent", "invalid"}


@given(st.text(max_size=12).filter(lambda text: "\0" not in text), st.sampled_from(",;\t"))
def test_any_cell_comes_out_as_it_went_in(batch, text, separator):
    saved = io.StringIO()
    csv.writer(saved, delimiter=separator).writerows([["age", "note", "sex", "weight_kg"], ["22", text, "f", text]])
    (row,) = batch(saved.getvalue().encode("utf-8-sig"))
    assert row["note"] in (text, f"'{text}")


def test_the_input_is_never_overwritten(cli, tmp_path):
    (tmp_path / "in.csv").write_text(HEADER + WELL)
    assert "is an input" in cli("batch", "in.csv", "-o", tmp_path / "in.csv", status=2).stderr
    assert (tmp_path / "in.csv").read_text() == HEADER + WELL


@posix_only
@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("batch in.csv -o own.sqlite", "is a register"),
        ("batch in.csv --model m.tflite -o m.tflite", "is an input"),
        ("batch - -o in.csv < in.csv", "is an input"),
        ("batch in.csv >> in.csv", "is an input"),
        ("report - --referrals in.csv < in.csv", "is an input"),
        ("report in.csv --model m.tflite --referrals m.tflite", "is an input"),
        ("register due --register own.sqlite --model m.tflite -o m.tflite", "is an input"),
        ("batch - <&-", "input is closed"),
        ("register import - --register own.sqlite <&-", "input is closed"),
        ("batch in.csv >&-", "output is closed"),
        ("register list --register own.sqlite >&-", "output is closed"),
    ],
)
def test_a_slip_on_the_command_line_destroys_nothing(glyscreen_command, screener, tmp_path, line, cause):
    (tmp_path / "in.csv").write_text(HEADER + WELL)
    (tmp_path / "m.tflite").write_bytes(screener.model.to_bytes())
    with open_register(tmp_path / "own.sqlite", create=True):
        pass
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    done = subprocess.run(f"'{glyscreen_command}' {line}", shell=True, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 2
    assert cause in done.stderr
    assert {path: path.read_bytes() for path in before} == before


@pytest.fixture
def start(glyscreen_command, tmp_path):
    (tmp_path / "in.csv").write_text(HEADER + WELL * 20_000)
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    return lambda *words, **more: subprocess.Popen([glyscreen_command, "batch", *words], cwd=tmp_path, **pipes, **more)


@posix_only
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_being_stopped_leaves_the_old_output_and_no_partial_copy(start, tmp_path, stop):
    (tmp_path / "out.csv").write_text("old")
    process = start("-", "-o", "out.csv", preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    process.stdin.write((HEADER + WELL * 200_000).encode())
    process.send_signal(stop)
    assert b"Traceback" not in process.communicate()[1]
    assert process.returncode != 0
    assert (sorted(os.listdir(tmp_path)), (tmp_path / "out.csv").read_text()) == (["in.csv", "out.csv"], "old")


@posix_only
@pytest.mark.parametrize("name", ["out.csv", "out.xlsx", "out.jsonl"])
def test_a_write_that_fails_leaves_the_old_output(start, tmp_path, name):
    import resource

    (tmp_path / name).write_text("old")
    process = start("in.csv", "-o", name, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (10**5, 10**5)))
    errors = process.communicate()[1]
    assert (process.returncode, b"too large" in errors, b"Traceback" in errors) == (2, True, False), errors
    assert (sorted(os.listdir(tmp_path)), (tmp_path / name).read_text()) == (["in.csv", name], "old")


def test_a_closed_pipe_ends_quietly(start):
    process = start("in.csv")
    assert process.stdout.readline().startswith(b"id,")
    process.stdout.close()
    assert b"Error" not in process.stderr.read()
    process.wait()


@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak from /proc")
def test_memory_does_not_grow_with_the_file(tmp_path):
    script = (
        "import sys; from glyscreen import Screener; from glyscreen.batch import screen_file;"
        "from glyscreen.columns.options import ReadOptions;"
        "screen_file(sys.argv[1], '/dev/null', Screener(), ReadOptions(), len);"
        "print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"
    )
    peaks = []
    for rows in (100_000, 600_000):
        lines = (f"{n},{n % 90},f,{50 + n / 9973}\n" for n in range(rows))
        (tmp_path / "in.csv").write_text("participant_code,age,sex,weight_kg\n" + "".join(lines))
        peaks.append(int(subprocess.check_output([sys.executable, "-c", script, tmp_path / "in.csv"])) / 1000)
    assert peaks[1] < peaks[0] + 8
    assert peaks[1] < 80
