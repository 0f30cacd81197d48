"""Check the table in the background."""

from mapcore import progress
from mapcore.io import Table
from mapcore.quality.checker import check
from mapcore.quality.result import CheckResult
from mapcore.ui import jobs
from mapcore.ui.data.uploads import Loaded

SLOT = "explore-quality"


def checked(loaded: Loaded[Table], by: tuple[str, ...], time: str | None) -> CheckResult | None:
    """The result, or None while it is being computed."""

    def work() -> CheckResult:
        with progress.stage(0, 0.95):
            result = check(loaded.data, by, time)
        # The findings show cells as written, which can take a second reading of the file.
        _ = result.items, len(result.items) and loaded.data.written
        return result

    key = (loaded.key, by, time)
    return jobs.run(SLOT, key, work, "Checking the table", shared=loaded.is_sample)
