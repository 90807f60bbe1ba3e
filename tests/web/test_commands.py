import gzip
import re
import signal
import subprocess
import urllib.error
import urllib.request
from dataclasses import replace
from functools import partial

import pytest

from glyscreen.languages import load_language
from glyscreen.model import load_model
from glyscreen_export.web import HERE


def test_the_app_is_small_and_its_page_is_the_single_file(cli, tmp_path):
    cli("export", "web", "-o", "site")
    cli("export", "web", "-o", "app.html")
    assert sum(len(gzip.compress(path.read_bytes())) for path in (tmp_path / "site").iterdir()) < 100_000
    assert (tmp_path / "app.html").read_bytes() == (tmp_path / "site" / "index.html").read_bytes()


@pytest.mark.parametrize("command", [("export", "js", "-o", "out.mjs"), ("export", "web", "-o", "out"), ("app",)])
def test_a_research_model_is_refused(cli, tmp_path, command):
    replace(load_model(), kind="research").save(tmp_path / "research.tflite")
    assert "research model" in cli(*command, "--model", "research.tflite", status=2).stderr
    assert not list(tmp_path.glob("out*"))


def test_the_app_uses_only_wording_that_exists_and_all_of_its_own():
    source = "".join(path.read_text(encoding="utf-8") for path in HERE.rglob("*") if path.suffix in (".js", ".jinja"))
    texts = load_language().texts
    groups = "|".join({key.partition(".")[0] for key in texts})
    used = set(re.findall(rf'"((?:{groups})\.\w+)"', source))
    assert used - texts.keys() == set()
    assert {key for key in texts if key.startswith("app.")} - used == set()


def test_app_serves_on_loopback_and_will_not_move_to_another_port(cli, glyscreen_command):
    # A suite run in the background ignores Ctrl-C, and the server would inherit that.
    heed_interrupts = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    command = [glyscreen_command, "app", "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, preexec_fn=heed_interrupts) as server:
        try:
            address, port = re.search(r"http://127\.0\.0\.1:(\d+)/", server.stderr.readline()).group(0, 1)
            fetch = urllib.request.build_opener(urllib.request.ProxyHandler({})).open
            with fetch(address) as page, fetch(f"{address}service-worker.js") as worker:
                assert load_model().version.encode() in page.read()
                assert "javascript" in worker.headers["Content-Type"]
            with pytest.raises(urllib.error.HTTPError, match="404"):
                fetch(f"{address}pyproject.toml")
            assert "already running" in cli("app", "--port", port, status=2).stderr
            server.send_signal(signal.SIGINT)
            assert server.wait(60) == 0
        finally:
            server.kill()
