"""Use the web app as a health worker would, on an emulated phone."""

import csv
import functools
import threading
from contextlib import contextmanager
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

PHONE = {"viewport": {"width": 360, "height": 640}, "is_mobile": True, "has_touch": True}
# Far from any sensible threshold, whichever model is bundled.
LOW_RISK = {"age": "19", "sex": "female", "height_cm": "165", "weight_kg": "52", "waist_cm": "66"}
LOW_RISK |= {"sbp": "105", "dbp": "68", "pulse": "62"}
HIGH_RISK = {"age": "62", "sex": "male", "height_cm": "168", "weight_kg": "104", "waist_cm": "122"}
HIGH_RISK |= {"sbp": "134", "dbp": "84", "pulse": "84"}
# In one call, since tapping each answer through Playwright would take most of the suite's time.
FILL_STEP = """(answers) => {
    for (const question of document.querySelectorAll(".question")) {
        if (!question.checkVisibility()) continue;
        const text = answers[question.id], box = question.querySelector("[type=text]");
        if (box && text !== undefined) Object.assign(box, { value: text }).dispatchEvent(new Event("input"));
        if (question.querySelector("[type=checkbox]")) {
            if (text) question.querySelector(`[value=${text}]:not(:checked)`)?.click();
        } else if (!box && (text || !question.querySelector(":checked"))) {
            question.querySelector(`[value="${text ?? (question.id === "eaten" ? "unknown" : "no")}"]`).click();
        }
    }
}"""


def rows_of(path):
    with open(path, encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


class QuietHandler(SimpleHTTPRequestHandler):
    def send_head(self):
        del self.headers["If-Modified-Since"]  # it cannot tell apart two releases within one second
        return super().send_head()

    def log_message(self, *arguments):
        pass


@contextmanager
def hosting(folder):
    """Publish a folder as any static host would."""
    with ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(QuietHandler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()


class Phone:
    """One tab. `faults` collects uncaught errors and anything that the page's own policy blocked."""

    def __init__(self, context, address):
        self.page, self.address, self.faults = context.new_page(), address, []
        self.page.set_default_timeout(20_000)
        self.page.on("pageerror", lambda error: self.faults.append(str(error)))
        self.page.on("console", lambda line: "Content Security" in line.text and self.faults.append(line.text))
        self.page.on("dialog", lambda dialog: dialog.accept())
        self.page.goto(address)
        self.page.wait_for_selector("header")

    def set_up(self, unit="mmol", **texts):
        self.enter(unit=unit, **texts)
        self.forward()
        return self

    def enter(self, **answers):
        for name, text in answers.items():
            box = self.page.locator(f"input[type=text][name={name}]")
            if box.count():
                box.fill(text)
            else:
                self.page.locator(f"input[name={name}][value='{text}']").check()

    def press(self, label):
        """Press a button or link, and wait for the screen that it opens."""
        with self.changing():
            self.page.locator("a, button").filter(has_text=label).first.click()

    def forward(self):
        with self.changing():
            self.try_forward()

    def try_forward(self):
        self.page.evaluate("document.querySelector('footer').className = ''")  # no need to wait out a double tap
        self.page.locator("footer .primary").click()

    @contextmanager
    def changing(self):
        self.page.wait_for_selector("header")  # after a reload, the app may not have started yet
        self.page.evaluate("document.querySelector('main').dataset.old = ''")
        yield
        self.page.locator("main:not([data-old])").wait_for(state="attached")

    def home(self):
        with self.changing():
            self.page.locator("header a[href='#']").click()

    @property
    def step(self):
        return self.page.evaluate("document.querySelector('.form')?.dataset.step")

    def fill_step(self, answers):
        """Give each answer that this screen asks for, and No to its other yes / no questions."""
        self.page.evaluate(FILL_STEP, {"consent": "yes"} | answers)

    def answer(self, answers, until=None):
        """Go through the screens to the result, or to the start of the step `until`."""
        while (step := self.step) not in (None, until):
            self.fill_step(answers)
            if self.step == step:
                self.forward()

    def screen(self, answers, until=None):
        with self.changing():
            self.page.locator(".start").click()
        self.answer(answers, until)

    def follow_up(self, answers, until=None):
        self.press("Follow-up visit")
        self.answer(answers, until)

    def add_outcome(self, *outcomes):
        self.press("Add what the clinic found")
        for outcome in outcomes:
            self.enter(clinic_outcome=outcome)
        self.forward()

    def open_person(self, code):
        with self.changing():
            self.page.goto(f"{self.address}#person/{code}")

    def open_visit(self, label):
        self.page.locator("details:has(.visits)").evaluate("(list) => { list.open = true }")
        with self.changing():
            self.page.locator(".visits a").filter(has_text=label).last.click()

    @property
    def asked(self):
        return self.page.locator(".question:visible").evaluate_all("(all) => all.map(({ id }) => id)")

    @property
    def listed(self):
        return self.page.locator(".people:not(.drafts) .code").all_inner_texts()

    @property
    def needs(self):
        return self.page.locator(".needs li").all_inner_texts()

    @property
    def action(self):
        self.page.wait_for_selector(".code-card")
        return self.page.locator(".action").get_attribute("data-action")

    @property
    def code(self):
        return self.page.locator(".code-card .code").inner_text()

    def shows(self, text):
        self.page.get_by_text(text).locator("visible=true").first.wait_for()

    @property
    def text(self):
        return self.page.locator("body").inner_text()

    def wait_until_saved(self):
        self.page.wait_for_selector("body[data-storage=saved]")

    def wait_until_installed(self):
        self.page.evaluate("""() => navigator.serviceWorker.controller ? null : new Promise((resolve) => {
            navigator.serviceWorker.addEventListener("controllerchange", () => resolve());
        })""")

    def export(self, path):
        with self.page.expect_download() as download:
            self.press("Export records")
        download.value.save_as(path)
        return rows_of(path)
