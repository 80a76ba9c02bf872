import pytest
from fastapi.testclient import TestClient

from pages import ORIGIN
from tkapp.server.library import Library
from tkapp.server.roster import Roster
from tkapp.server.routes import app_for


@pytest.fixture
def serve(tmp_path):
    """Start a server on the test's folders; a second call is a restart."""
    libraries = []

    def start(given=None):
        for library in libraries:
            library.close()
        libraries.append(Library(tmp_path / "saves", Roster(tmp_path / "runs", given)))
        return TestClient(app_for(libraries[-1]), base_url=ORIGIN)

    yield start
    libraries[-1].close()
