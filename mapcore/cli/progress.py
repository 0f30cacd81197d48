"""A progress bar on standard error, for any command."""

from collections.abc import Iterator
from contextlib import contextmanager

from tqdm import tqdm

from mapcore import progress

_LAYOUT = "{desc} |{bar:24}| {n:3}%{postfix}"


@contextmanager
def progress_bar(label: str, wanted: bool = True) -> Iterator[None]:
    """Show the enclosed work's progress on a terminal, and wipe it after. A log gets nothing."""

    def show(fraction: float, text: str) -> None:
        percent = min(max(round(100 * fraction), bar.n), 100)
        if not bar.disable and (percent, text) != (bar.n, bar.postfix):
            bar.n = percent
            bar.set_postfix_str(text)

    disable = None if wanted else True  # with None, tqdm asks whether this is a terminal
    bar = tqdm(desc=label, total=100, leave=False, disable=disable, bar_format=_LAYOUT)
    with bar, progress.listening(show):
        yield
