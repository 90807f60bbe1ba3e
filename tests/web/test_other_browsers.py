"""The main paths in Firefox and WebKitGTK, with real clicks and keys."""

import csv
import io

import pytest

from web.drivers import firefox, until, webkit
from web.phone import HIGH_RISK, PASSCODE, made_up, write_rows

# The first that is shown, once a double tap would be over.
FIND = """const [selector, text] = arguments;
    const found = !document.body.matches(".settling") && [...document.querySelectorAll(selector)]
        .find((each) => each.getClientRects().length && each.textContent.includes(text));
    if (found) found.scrollIntoView({ block: "center" });
    return found;"""
KEEP_DOWNLOADS = """URL.createObjectURL = (file) => {
    file.text().then((text) => (window.saved = text));
    return "#exchange";
};
HTMLAnchorElement.prototype.click = () => {};"""


class Tab:
    def __init__(self, send):
        self.send = send

    def run(self, script, *arguments):
        return self.send("ExecuteScript", script=script, args=arguments, sandbox=None)

    def find(self, selector, text=""):
        return next(iter(until(lambda: self.run(FIND, selector, text)).values()))

    def press(self, *labels):
        for label in labels:
            self.send("ElementClick", id=self.find("a, button, .choice", label))

    def type(self, **texts):
        for name, text in texts.items():
            self.send("ElementSendKeys", id=self.find(f"[name={name}]"), text=text)

    def reload(self):
        self.find("body[data-storage=saved]")
        self.send("Refresh")


@pytest.mark.parametrize("started", [firefox, webkit])
def test_locking_screening_referring_importing_and_exporting(started, publish, tmp_path):
    address, home = publish(programme="keep_contacts = true"), tmp_path / "home"
    home.mkdir()
    with started(home) as send:
        tab = Tab(send)
        send("Navigate", url=address)
        tab.type(secret=PASSCODE, secret_again=PASSCODE)
        tab.press("Save", "mmol/L", "Save", "Yes")
        tab.find(".readiness", "Ready to work offline")
        tab.press("New screening", "Yes", "None of these", "Next")
        tab.type(age="62", contact_name="Juma")
        tab.press("Male", "None of these", "Next", "None of these", "Next")
        tab.run("history.back()")
        tab.find("[data-step=history]")
        tab.press("Next")
        tab.type(**{name: HIGH_RISK[name] for name in ("height_cm", "weight_kg", "waist_cm")})
        tab.press("Next", "Over 8 hours")
        tab.type(meter="9,4")
        tab.press("See result", "Referral slip")
        tab.find(".slip", "9.4")

        tab.reload()
        tab.type(passcode=PASSCODE)
        tab.press("Open", "Back", "Done")
        tab.find(".people", "Juma")
        tab.press("Export or import")
        file = write_rows(tmp_path / "in.csv", [made_up(village="Ségou")])
        send("ElementSendKeys", id=tab.find("[type=file]"), text=str(file))
        tab.find("#import", "Records added: 1")
        tab.run(KEEP_DOWNLOADS)
        tab.press("Save the file", "The file is there", "Find a person")
        tab.type(search="segou")
        tab.find(".people li:only-child", "Ségou")
        rows = csv.DictReader(io.StringIO(until(lambda: tab.run("return window.saved"))))
        assert [(row["seen_action"], row["fasting_glucose_mmol"]) for row in rows] == [("refer", "9.4"), ("", "")]
