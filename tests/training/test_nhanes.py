import http.server
import shutil
import threading
from collections import Counter
from functools import partial

import pandas as pd
import pytest

from glyscreen.errors import GlyscreenError
from glyscreen_training.datasets import nhanes_files
from glyscreen_training.datasets.cohorts import nhanes_after_a_meal, nhanes_evaluable
from glyscreen_training.datasets.nhanes import load_nhanes, on_one_scale
from glyscreen_training.datasets.nhanes_files import absent_files, fetch
from training.nhanes_like import write_2017

GLUCOSE = "2017/DataFiles/P_GLU.xpt"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    return write_2017(tmp_path_factory.mktemp("site"))


class Handler(http.server.SimpleHTTPRequestHandler):
    def do_GET(self):
        self.server.requests[self.path] += 1
        fault = self.server.faults.pop(0) if self.path.endswith(GLUCOSE) and self.server.faults else None
        if fault is None:
            super().do_GET()
        elif isinstance(fault, int):
            self.send_error(fault)
        else:
            body = b"<html>Page not found</html>".ljust(80)
            self.send_response(200)
            self.send_header("Content-Length", 8000 if fault == "cut short" else len(body))
            self.end_headers()
            self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(site, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(nhanes_files, "_RETRY_PAUSES_S", (0, 0, 0))
    with http.server.HTTPServer(("127.0.0.1", 0), partial(Handler, directory=site)) as served:
        served.requests, served.faults, served.url = Counter(), [], f"http://127.0.0.1:{served.server_port}"
        threading.Thread(target=served.serve_forever, args=(0.01,), daemon=True).start()
        yield served
        served.shutdown()


def test_passing_faults_are_retried(server, site, tmp_path):
    server.faults = [503, "cut short", 429]
    fetch(server.url, tmp_path, [2017])
    assert (tmp_path / GLUCOSE).read_bytes() == (site / GLUCOSE).read_bytes()


@pytest.mark.parametrize(
    ("faults", "cause"), [([404], "404"), ([503] * 4, "503"), (["web page"], "not a whole SAS transport")]
)
def test_a_failed_download_is_not_cached_and_the_next_run_resumes(server, tmp_path, faults, cause):
    server.faults = list(faults)
    with pytest.raises(GlyscreenError, match=cause):
        fetch(server.url, tmp_path, [2017])
    assert GLUCOSE in absent_files(tmp_path, [2017])
    fetch(server.url, tmp_path, [2017])
    assert server.requests.pop(f"/{GLUCOSE}") == len(faults) + 1
    assert set(server.requests.values()) == {1}


def test_the_command_writes_a_file_that_screens(cli, server, tmp_path):
    done = cli("data", "nhanes", "--source", server.url, "--years", "2017-2020", "-o", "adults.csv")
    assert done.stderr.splitlines()[1].split() == ["2017", "3", "1", "1", "0", "1"]
    rows = cli("batch", "adults.csv").stdout.splitlines()
    assert ",refer," in rows[1]
    cli(
        "data",
        "nhanes",
        "--source",
        server.url,
        "--years",
        "2017-2020",
        "--after-a-meal",
        "--one-scale",
        "-o",
        "fed.csv",
    )
    assert pd.read_csv(tmp_path / "fed.csv").random_glucose_mgdl.tolist() == [138.3]


def test_an_archive_serves_as_the_source_unless_it_is_damaged(site, tmp_path):
    archive = shutil.make_archive(tmp_path / "nhanes", "xztar", site.parent, site.name)
    fetch(archive, tmp_path / "whole", [2017])
    assert not absent_files(tmp_path / "whole", [2017])
    with pytest.raises(GlyscreenError, match="lacks 2015"):
        fetch(archive, tmp_path / "whole", [2015])
    content = (tmp_path / "nhanes.tar.xz").read_bytes()
    (tmp_path / "cut.tar.xz").write_bytes(content[: len(content) // 2])
    with pytest.raises(GlyscreenError, match="not a whole tar archive"):
        fetch(str(tmp_path / "cut.tar.xz"), tmp_path / "cut", [2017])


def test_a_damaged_cache_names_its_cure(site, tmp_path):
    fetch(str(site), tmp_path, [2017])
    (tmp_path / GLUCOSE).write_bytes((site / GLUCOSE).read_bytes()[:400])
    with pytest.raises(GlyscreenError, match="--refresh"):
        load_nhanes(tmp_path, [2017])
    fetch(str(site), tmp_path, [2017], refresh=True)
    assert len(load_nhanes(tmp_path, [2017])) == 3


def test_codes_skips_and_zeros_are_harmonised(site):
    adults = load_nhanes(site, [2017])
    expected = {
        "sex": ["male", "female", "female"],
        "pregnant": [0, None, 0],
        "sbp": [132, 110, 150],
        "dbp": [80, None, 85],
        "hypertension_told": [0, None, 1],
        "bp_medication": [0, None, 1],
        "family_history": [1, 0, None],
        "gestational_diabetes": [0, 0, 1],
        "high_glucose_told": [1, 0, None],
        "physically_active": [1, None, None],
        "smoker": [1, 0, 0],
        "alcohol": [1, 0, 0],
        "diagnosed_diabetes": [0, 0, 1],
        "fasting_glucose_mgdl": [126, None, 180],
        "random_glucose_mgdl": [None, 141, None],
        "hours_since_meal": [None, 2.5, None],
    }
    assert adults[list(expected)].astype(object).where(adults.notna(), None).to_dict("list") == expected


@pytest.fixture(scope="module")
def real_adults(shared_data, tmp_path_factory):
    folder = tmp_path_factory.mktemp("nhanes")
    fetch(str(shared_data / "nhanes.tar.xz"), folder)
    return load_nhanes(folder)


def test_the_real_survey_has_the_known_counts(real_adults):
    evaluable = nhanes_evaluable(real_adults)
    by_cycle = pd.Series(evaluable.is_case).groupby(evaluable.group)
    assert real_adults.groupby("cycle").size().tolist() == [5592, 5303, 5334, 5995, 6360, 5615, 5924, 5735, 8965]
    assert by_cycle.size().tolist() == [2063, 1902, 1811, 2079, 2379, 2058, 2188, 1956, 3195]
    assert by_cycle.sum().tolist() == [97, 68, 70, 118, 128, 120, 110, 126, 202]


def test_one_scale_changes_only_the_later_cycles(real_adults):
    evaluable = nhanes_evaluable(on_one_scale(real_adults))
    cases = pd.Series(evaluable.is_case).groupby(evaluable.group).sum()
    assert (cases[2013], cases[2017]) == (110, 173)


def test_those_who_had_eaten_have_the_known_counts(real_adults):
    fed = nhanes_after_a_meal(real_adults)
    test = fed.group == 2017
    assert (len(fed[~test]), fed.is_case[~test].sum()) == (pytest.approx(14_150, abs=1), 435)
    assert (len(fed[test]), fed.is_case[test].sum()) == (2903, 105)


def test_the_last_cycle_agrees_with_a_separate_harmonising(real_adults, shared_data):
    expected = pd.read_csv(shared_data / "nhanes-2017-2020.csv")
    ours = real_adults[real_adults.cycle == 2017].reset_index(drop=True)
    pd.testing.assert_frame_equal(ours[expected.columns], expected, check_dtype=False)
