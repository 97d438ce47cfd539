"""Whether a model that is trained on a default export prefers right answers more often."""
