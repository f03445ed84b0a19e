import pytest

from tests.vision.tabletop import Tabletop


@pytest.fixture
def table():
    table = Tabletop()
    table.play()
    return table
