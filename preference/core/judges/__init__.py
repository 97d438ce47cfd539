"""Judges score which answer is better, without knowing the label."""
