"""Charts, and drawing them in a terminal or as SVG."""
