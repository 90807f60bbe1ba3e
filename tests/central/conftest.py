import pytest

from central.office import Office
from central.stand_in import StandIn


@pytest.fixture
def central():
    with StandIn(page_rows=3) as stand_in:
        yield stand_in


@pytest.fixture(scope="package")
def first_published():
    """What the first publish left on its server. The form is slow to make, and the same each time."""
    return {}


@pytest.fixture
def office(central, first_published, tmp_path, monkeypatch, capsys):
    """With the form published."""
    for name, value in central.env.items():
        monkeypatch.setenv(name, value)
    office = Office(central, tmp_path, capsys)
    if not first_published:
        office.publish()
        first_published |= {name: getattr(central, name) for name in ("form", "versions", "people_list")}
    vars(central).update(first_published, versions=first_published["versions"].copy())
    return office
