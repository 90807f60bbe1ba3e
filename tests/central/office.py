"""A coordinator's computer. The commands run in this process, which is many times quicker."""

from glyscreen import History, Screener
from glyscreen.cli import central as commands
from glyscreen.programme import load_programme
from glyscreen.register.store import open_register

PROGRAMME = """name = "Lake district"
languages = ["en"]
keep_contacts = true
[questions]
insured = {}
"""


class Office:
    def __init__(self, central, folder, capsys):
        self.register, self._capsys, self.screener = folder / "register.sqlite", capsys, Screener(engine="numpy")
        (folder / "programme.toml").write_text(PROGRAMME + central.programme_lines)
        self.programme = load_programme(folder)

    def publish(self, model=None):
        commands.publish(model, None, programme=self.programme)
        return self._capsys.readouterr().err

    def pull(self):
        commands.pull(None, self.register, programme=self.programme)
        return self._capsys.readouterr().err

    def rows(self):
        with open_register(self.register) as register:
            return register.rows()

    def history(self, code):
        with open_register(self.register) as register:
            return History(register.records(code), self.screener)

    def need(self, code):
        return (need := self.history(code).need) and need.name

    def add(self, *records):
        with open_register(self.register, create=True) as register:
            register.add(records)
