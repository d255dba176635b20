"""The live view of a `Simulation`."""

import html
from typing import Self

from . import _ninefold

_open_views: set["View"] = set()
"""A notebook's output needs its view to go on, also once no name refers to it."""


class View:
    """A running live view, as `Simulation.view` gives it. It lasts until it is closed, or Python exits."""

    def __init__(self, native: _ninefold.View, height: int) -> None:
        self._native = native
        self._height = height
        _open_views.add(self)

    @property
    def url(self) -> str:
        """The page's address on this machine. Whoever has it can watch and change the flow."""
        return self._native.url

    def close(self) -> None:
        """End the view and free its port. The flow stays as it is."""
        self._native.close()
        _open_views.discard(self)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def _repr_html_(self) -> str:
        url = html.escape(self.url)
        frame = f'<iframe src="{url}" title="Ninefold" style="width: 100%; height: {self._height}px; border: 0">'
        return f'{frame}</iframe><a href="{url}" target="_blank" rel="noreferrer">Open in a tab</a>'

    def __repr__(self) -> str:
        return f"<ninefold.View at {self.url}>"


def close_all() -> None:
    """For the exit: a GPU's driver crashes if it shuts down while a view still uses it."""
    for view in list(_open_views):
        view.close()
