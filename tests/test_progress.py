import numpy as np
import pytest

from mapcore import MembershipMap, progress


def test_stages_nest():
    heard = []
    with progress.listening(lambda *report: heard.append(report)), progress.stage(0.5, 1, "fold"):
        with progress.stage(0, 0.5, "fit"):
            list(progress.track("ab"))
        progress.report(1)
    assert heard[-2:] == [(0.625, "fold · fit"), (1, "fold")]


def test_a_listener_can_cancel_a_fit():
    def cancel(fraction, text):
        raise progress.Cancelled

    with pytest.raises(progress.Cancelled), progress.listening(cancel):
        MembershipMap().fit(np.eye(5))
