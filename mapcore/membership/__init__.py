"""Frigui's MembershipMap: sub-concepts per column, the three maps and their scores."""
