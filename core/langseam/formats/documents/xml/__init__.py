"""Reads TEI, TMX, ALTO and other XML, and marks TEI."""
