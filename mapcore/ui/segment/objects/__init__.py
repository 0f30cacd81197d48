"""The tab that counts and measures objects.

`counting` goes from a class and the `controls` to a table, `tab` draws it beside the `viewer`,
and `handover` opens it in Explore.
"""

from mapcore.ui.segment.objects.controls import finding, rules
from mapcore.ui.segment.objects.handover import offer_explore

__all__ = ["finding", "offer_explore", "rules"]
