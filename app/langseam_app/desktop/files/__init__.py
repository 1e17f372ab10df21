"""Opening, watching, saving, recovering and exporting files."""
