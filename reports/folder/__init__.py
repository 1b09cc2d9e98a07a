"""The stored format of a run. It knows no statistics."""
