"""Ways of putting one question on a terminal. Each asks again until the answer can be read."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from glyscreen.decision.answers import encode, fold
from glyscreen.decision.coding import UNKNOWN, UNREADABLE, YES_NO, Field
from glyscreen.interview.questions import GLUCOSE_UNITS
from glyscreen.languages import Language


@dataclass(frozen=True)
class Prompter:
    say: Language
    read: Callable[[str], str]
    show: Callable[[str], None]

    def text(self, question: str) -> str:
        return self.read(f"{question}: ").strip()

    def choose(self, question: str, options: Mapping[str, str], field: Field = YES_NO) -> str:
        """One of `options`, by a word that the SDK reads or the start of its label; empty if skipped."""
        labels = " / ".join(options.values())
        while True:
            typed = fold(self.read(f"{question} [{labels}]: "))
            code = encode(field, typed)
            if code == UNKNOWN or typed == fold(self.say("choice.unknown")):
                return ""
            meant = {value for value, label in options.items() if fold(label).startswith(typed) or value == typed}
            if code != UNREADABLE:
                meant |= options.keys() & {(field.choices or ("no", "yes"))[int(code)]}
            if len(meant) == 1:  # "n" is no to an English speaker, and starts the Swahili for yes
                return meant.pop()
            self.show(self.say("check.choice", choices=labels))

    def answer(self, question: str, field: Field = YES_NO) -> str:
        """Yes or no, or one of a field's choices."""
        options = {value: self.say(f"choice.{value}") for value in field.choices or ("yes", "no")}
        return self.choose(question, options, field)

    def pick(self, question: str, options: Mapping[str, str], usual: str = "") -> str:
        """By the letter beside it, or by its label. Enter takes `usual`.

        Letters, because beside a label such as "2 to 4 hours" or "Ward 3" a number could mean two things.
        """
        lettered = dict(zip(_letters(len(options)), options, strict=True))
        self.show("\n".join(f"  {letter}) {options[value]}" for letter, value in lettered.items()))
        names = {fold(name): value for value, label in options.items() for name in (value, label)}
        while typed := fold(self.text(f"{question} [{options[usual]}]" if usual else question)):
            starts = {value for name, value in names.items() if name.startswith(typed) and typed[0].isalpha()}
            if chosen := names.get(typed) or lettered.get(typed) or (len(starts) == 1 and starts.pop()):
                return chosen
            self.show(self.say("check.choice", choices=", ".join(lettered)))
        return usual

    def unit_shown(self) -> str:
        """For a reading that fits both units."""
        options = {unit: self.say(f"glucose.as_{unit}") for unit in GLUCOSE_UNITS}
        return self.choose(self.say("glucose.which_unit"), options)


def _letters(count: int) -> Sequence[str]:
    """a to z, and then a2 to z2."""
    return [f"{chr(ord('a') + n % 26)}{n // 26 + 1 if n >= 26 else ''}" for n in range(count)]
