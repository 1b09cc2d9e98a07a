"""A run, a comparison or a dry run, from its plan to its result."""
