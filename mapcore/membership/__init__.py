"""Frigui's MembershipMap: sub-concepts per column, the three maps and their scores."""

from mapcore.membership.concepts import KINDS
from mapcore.membership.estimator import MembershipMap
from mapcore.membership.outliers.detector import MembershipOutlierDetector
from mapcore.membership.roles import ROLES, Cutoffs, Roles, find_cutoffs
from mapcore.membership.scores import Scores

__all__ = [
    "KINDS",
    "ROLES",
    "Cutoffs",
    "MembershipMap",
    "MembershipOutlierDetector",
    "Roles",
    "Scores",
    "find_cutoffs",
]
