"""The run folder, held for writing. `playout.reports.folder` defines its format."""
