"""The turns of Words."""
