"""The web app's first result on a slow phone, beside a bare page that runs the same model file in LiteRT.js.

Usage: python benchmarks/web.py. It needs chromium on PATH, and npm to fetch LiteRT.js into a temporary folder.
Each run is a first visit with empty caches, from this machine, so the time to download is left out.
It also times the home screen and the search on a phone that holds many people.
"""

import contextlib
import csv
import functools
import gzip
import json
import shutil
import statistics
import subprocess
import tempfile
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import NamedTuple

from playwright.sync_api import Browser, ConsoleMessage, sync_playwright

from glyscreen import Screener
from glyscreen.decision.fields import FIELD
from glyscreen.history import clock
from glyscreen.history.codes import new_code
from glyscreen.history.records import new_record_id
from glyscreen.languages import load_languages
from glyscreen_export.probes import RISK_TOLERANCE
from glyscreen_export.web import export_web

LITERT = "@litertjs/core@2.5.3"
THROTTLING = 6
REPEATS = 9
PEOPLE = 5000
PERSON = {"age": 52, "sex": "female", "height_cm": 158, "weight_kg": 81, "waist_cm": 97}
# So that a record is as large as the app's own.
HISTORY = {name: "no" for name, field in FIELD.items() if field.kind == "yes_no"} | {"consent": "yes"}
RESULT = {"seen_action": "test", "seen_risk": "0.081234", "seen_test_due": "yes", "seen_reasons": "raised_risk"}
RESULT |= {"seen_model": "shallow-0123abcd", "device": "web-0123456789ab", "selection_chance": "1"}

# Both pages report through the console, so that nothing polls them while they are timed.
REPORT = "const report = (risk) => console.log(JSON.stringify([performance.now(), risk]));"
# The app counts as ready once its first screen is built and laid out.
OURS = f"""{REPORT}
new MutationObserver((_, observer) => {{
  if (!document.querySelector("header")?.offsetHeight) return;
  observer.disconnect();
  report(glyscreen.screen({json.dumps(PERSON)}).risk);
}}).observe(document, {{ childList: true, subtree: true }});
"""
# From each key to the end of the layout that it causes.
TYPE = """(text) => [...text].map((_, place) => {
  const start = performance.now(), box = document.querySelector("[name=search]");
  Object.assign(box, { value: text.slice(0, place + 1) }).dispatchEvent(new Event("input"));
  document.body.offsetHeight;
  return performance.now() - start;
})"""
OPEN_SEARCH = """() => new Promise((resolve) => {
  const start = performance.now();
  addEventListener("hashchange", () => resolve(document.body.offsetHeight && performance.now() - start));
  location.hash = "people";
})"""
PEER = """<!doctype html><meta name="viewport" content="width=device-width"><link rel="icon" href="data:,">
<script type="importmap">
{{"imports": {{"@litertjs/wasm-utils": "./node_modules/@litertjs/wasm-utils/dist/index.js"}}}}
</script>
<script type="module">
import {{ Tensor, loadAndCompile, loadLiteRt }} from "./node_modules/@litertjs/core/dist/index.js";
{report}
const file = fetch("model.tflite").then((response) => response.arrayBuffer());
await loadLiteRt("./node_modules/@litertjs/core/wasm/");
const model = await loadAndCompile(new Uint8Array(await file), {{ accelerator: "wasm" }});
const answers = new Float32Array({answers});
const [outputs] = await model.run(new Tensor(answers, [1, answers.length]));
report(outputs.toTypedArray()[{risk_column}]);
</script>
"""


class Visit(NamedTuple):
    milliseconds: float
    risk: float


class Handler(SimpleHTTPRequestHandler):
    def handle(self) -> None:
        with contextlib.suppress(ConnectionError):  # the tab was closed
            super().handle()

    def log_message(self, format: str, *arguments: object) -> None:
        """Requests are not news."""


def write_peer(folder: Path, screener: Screener) -> None:
    folder.mkdir()
    subprocess.run(["npm", "install", "--silent", "--ignore-scripts", "--prefix", folder, LITERT], check=True)
    screener.model.save(folder / "model.tflite")
    answers, risk_column = screener.encode([PERSON])[0].tolist(), screener.model.outputs.index("risk")
    (folder / "index.html").write_text(PEER.format(report=REPORT, answers=answers, risk_column=risk_column))


def is_report(line: ConsoleMessage) -> bool:
    return line.text[:1] == "[" and line.text[1].isdigit()


def first_visit(browser: Browser, address: str, script: str, fetched: set[str]) -> Visit:
    with browser.new_context(viewport={"width": 360, "height": 640}, is_mobile=True) as context:
        page = context.new_page()
        page.wait_for_timeout(1000)  # a new window keeps the browser itself busy for a moment
        page.add_init_script(script)
        page.on("request", lambda request: fetched.add(request.url.removeprefix(address) or "index.html"))
        context.new_cdp_session(page).send("Emulation.setCPUThrottlingRate", {"rate": THROTTLING})
        with page.expect_console_message(is_report) as line:
            page.goto(address, wait_until="commit")
        return Visit(*json.loads(line.value.text))


def made_up_records() -> list[dict[str, str]]:
    """Everyone has a screening, and every second person a follow-up."""
    records = []
    for number in range(PEOPLE):
        common = {"participant_code": new_code(), "recorded_at": clock.now()}
        common |= {"village": f"Village {number % 20}", "household": str(number // 20), "worker": "W01"}
        answers = {name: str(value) for name, value in (PERSON | {"age": 20 + number % 60}).items()}
        records.append(common | answers | {"record_id": new_record_id(), "visit": "screening"})
        records[-1] |= HISTORY | RESULT
        if number % 2:
            links = {"record_id": new_record_id(), "follows": records[-1]["record_id"], "visit": "follow_up"}
            records.append(common | links | {"fasting_glucose_mmol": str(4 + number % 5)})
    return records


def crowded_phone(browser: Browser, address: str, folder: Path) -> dict[str, float]:
    records = made_up_records()
    with open(folder / "people.csv", "w", newline="") as file:
        writer = csv.DictWriter(file, list(records[1] | records[2]))
        writer.writeheader()
        writer.writerows(records)
    with browser.new_context(viewport={"width": 360, "height": 640}, is_mobile=True) as context:
        page = context.new_page()
        page.goto(address)
        page.check("[value=mmol]")
        for label in ("Save", "Yes", "Export or import"):
            page.get_by_text(label, exact=label == "Yes").click()
        page.set_input_files("[type=file]", folder / "people.csv")
        page.get_by_text(f"Records added: {len(records)}").wait_for()
        page.get_by_text("Done").click()
        page.get_by_text(f"People recorded: {PEOPLE}").wait_for()
        page.wait_for_selector("body[data-storage=saved]")
        page.add_init_script(OURS)
        context.new_cdp_session(page).send("Emulation.setCPUThrottlingRate", {"rate": THROTTLING})
        runs = []
        for _ in range(REPEATS):
            page.goto("about:blank")
            with page.expect_console_message(is_report) as line:
                page.goto(address, wait_until="commit")
            home = Visit(*json.loads(line.value.text)).milliseconds
            page.get_by_text(f"People recorded: {PEOPLE}").wait_for()
            runs.append((home, page.evaluate(OPEN_SEARCH), max(page.evaluate(TYPE, "village 7 female"))))
    names = ("home screen and due list", "opening the search", "slowest key of a search")
    return dict(zip(names, map(statistics.median, zip(*runs, strict=True)), strict=True))


def main() -> None:
    screener = Screener()
    chromium = shutil.which("chromium")
    if not chromium:
        raise SystemExit("chromium is not on PATH.")
    scripts = {"glyscreen": OURS, "litert": ""}
    visits: dict[str, list[Visit]] = {name: [] for name in scripts}
    with (
        tempfile.TemporaryDirectory() as folder,
        ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(Handler, directory=folder)) as server,
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=chromium) as browser,
    ):
        export_web(screener.model, load_languages(), Path(folder, "glyscreen"))
        write_peer(Path(folder, "litert"), screener)
        # We are charged for all that an install fetches, and the peer only for what it asks for.
        fetched = {"glyscreen": {path.name for path in Path(folder, "glyscreen").iterdir()}, "litert": set()}
        threading.Thread(target=server.serve_forever, daemon=True).start()
        for _ in range(REPEATS):
            for name, script in scripts.items():
                address = f"http://127.0.0.1:{server.server_port}/{name}/"
                visits[name].append(first_visit(browser, address, script, fetched[name]))
        crowded = crowded_phone(browser, f"http://127.0.0.1:{server.server_port}/glyscreen/", Path(folder))
        server.shutdown()
        size = {
            name: sum(len(gzip.compress(Path(folder, name, file).read_bytes())) for file in files)
            for name, files in fetched.items()
        }

    expected = screener.screen(**PERSON).risk or 0
    if any(abs(visit.risk - expected) > RISK_TOLERANCE for each in visits.values() for visit in each):
        raise SystemExit(f"a page's risk differs from the SDK's {expected}: {visits}")
    time = {name: statistics.median(visit.milliseconds for visit in each) for name, each in visits.items()}
    print(f"First result at {THROTTLING}x CPU throttling, median of {REPEATS}; bytes gzipped")
    for name in scripts:
        print(f"  {name}: {time[name]:.0f} ms, {size[name] / 1000:.0f} kB")
    print(
        f"  {time['litert'] / time['glyscreen']:.1f}x faster, 1/{size['litert'] / size['glyscreen']:.0f} of the bytes"
    )
    print(f"With {PEOPLE:,} people")
    for name, milliseconds in crowded.items():
        print(f"  {name}: {milliseconds:.0f} ms")


if __name__ == "__main__":
    main()
