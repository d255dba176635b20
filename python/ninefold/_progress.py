"""The progress bar of a long call."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeAlias

OnProgress: TypeAlias = Callable[[int, int, str], None]
"""It takes the step, the most steps, and what a study is at."""


@contextmanager
def progress_bar(*, is_shown: bool) -> Iterator[OnProgress | None]:
    """A bar in the terminal or the notebook, or None."""
    if not is_shown:
        yield None
        return
    from tqdm.auto import tqdm

    with tqdm(unit="step", unit_scale=True) as bar:

        def show(step: int, steps: int, note: str) -> None:
            if steps and (steps != bar.total or step < bar.n):
                bar.reset(total=steps)
            bar.set_description_str(note, refresh=False)
            bar.update(step - bar.n)

        yield show
