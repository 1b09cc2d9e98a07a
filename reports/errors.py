"""The error that a run folder's reader raises for a folder that it cannot use."""


class ReportError(ValueError):
    """Bad input. The message is one line that names the cause and the fix."""
