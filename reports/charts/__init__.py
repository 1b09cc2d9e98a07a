"""Charts: their data, and drawing it as SVG."""
