"""What Python says to the app's own Streamlit components, and what they answer."""

from typing import Literal

from typing_extensions import TypedDict


class BridgeData(TypedDict):
    """For bridge.js. `json` is the data for the module's `mount`, and the paths lie within `folder`."""

    folder: str
    sheets: list[str]
    module: str
    height: str
    json: str


class BridgeAnswer(TypedDict):
    event: object


class TabData(TypedDict):
    """For tab.js."""

    session: str
    run: float
    """Differs at every run, so that the tab hears of each."""
    revision: tuple[int, int] | None
    """The open project's number, and how often its work has changed."""
    work: str
    """A digest of the work that the address carries."""
    isBorrowed: bool
    """Whether that work is shown in place of the visitor's own."""


class TabAnswer(TypedDict):
    event: Literal["own address", "behind", "reconnected", "missed"]
