"""From a run folder to one record of results. It words nothing."""
