"""Answers of unlike length teach length."""

from preference.core.policy import Policy


def check_length_band(ratio: float, policy: Policy) -> bool:
    """Whether chosen tokens over rejected tokens lies within the band, ends included."""
    return policy.length_ratio_min <= ratio <= policy.length_ratio_max
