"""XML: any text, TEI, and repeated records."""
