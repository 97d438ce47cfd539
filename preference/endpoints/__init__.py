"""Model endpoints: who may be called, what a run has paid for, and previews."""
