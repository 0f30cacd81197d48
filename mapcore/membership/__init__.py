"""Frigui's MembershipMap: sub-concepts per column, the three maps and their scores."""

from mapcore.membership.concepts import KINDS
from mapcore.membership.estimator import MembershipMap
from mapcore.membership.roles import ROLES, Roles, select_roles
from mapcore.membership.scores import Scores

__all__ = ["KINDS", "ROLES", "MembershipMap", "Roles", "Scores", "select_roles"]
