"""Reports, as Markdown or HTML."""
