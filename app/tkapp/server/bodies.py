"""What the bodies of the page's requests have in common."""

from pydantic import ConfigDict, Field

from tkenv.files import Spec
from tkenv.ui import Selection
from tkenv.ui.protocol import NOTHING


class Body(Spec):
    """Base of every request's schema. FastAPI needs them built at once."""

    model_config = ConfigDict(defer_build=False)


class Turn(Body):
    """What a page has when it asks for something."""

    version: int
    since: int = Field(default=0, ge=0)
    selection: Selection = NOTHING
    holds: dict[str, str] = Field(default={})  # the stamps of the page's last snapshot
