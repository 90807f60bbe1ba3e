"""Time whole visits in JavaRosa and in the engine of ODK Web Forms. From the tests folder: python -m xlsform.timing"""

from pathlib import Path
from statistics import median

from glyscreen.central.entity import id_start, list_name
from glyscreen.history.codes import code_from
from glyscreen.model import load_model
from glyscreen.programme import Programme
from glyscreen.programme.server import FORM_ID, Server
from xlsform.javarosa import open_form, to_xform
from xlsform.people import SCREENING, reading
from xlsform.web_forms import open_web_forms

STATE = ";due.clinic=20528;why.diabetes_range;known.age=52;known.sex=0;age_day=20514;started;screened;"
WITH_SERVER = Programme(server=Server("https://central.example.org", 1, ""))
FOLLOW_UP = {"visit": "follow_up", "consent": "yes", "calc_need": "clinic", "calc_card": code_from(0)} | reading(6.4)


def people_csv(count):
    """One in ten is due."""
    lines = ["name,label,__version,state,records,need,listed_from,worker,village,household"]
    for number in range(count):
        code, due = code_from(number), "rescreen,30000" if number % 10 else "clinic,0"
        lines.append(f"{id_start(FORM_ID)}{code.replace('-', '')},{code},1,{STATE},r1,{due},W1,Ferry,1")
    return "\n".join(lines)


def summary(times):
    return f"median {median(times):.0f} ms, slowest {max(times):.0f} ms"


def main():
    with open_web_forms(Path(__file__).parents[2] / "node_modules") as browser:
        for model, count in (("shallow", 0), ("shallow", 500), ("shallow", 5000), ("dlpd", 500)):
            xform = to_xform(load_model(model), programme=WITH_SERVER if count else None)
            visits = {"screening": SCREENING | reading(6.4)} | ({"follow-up": FOLLOW_UP} if count else {})
            print(f"{model}, {f'{count} people' if count else 'no entities'}")
            with open_form(xform) as phone:
                print(f"  start Java, parse and open the form: {int(phone.send('cpu')) / 1e6:.0f} ms")
                phone.attach(f"{list_name(FORM_ID)}.csv", people_csv(count))
                browser.call("load", xform, people_csv(count))
                for name, answers in visits.items():
                    phone.work_through(answers), browser.work_through(answers)
                    times = [int(nanoseconds) / 1e6 for nanoseconds in phone.send("times").split()]
                    print(f"  {name}: JavaRosa {summary(times)}; Web Forms {summary(browser.times)}")


if __name__ == "__main__":
    main()
