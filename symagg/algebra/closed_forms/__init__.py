"""One module for each derivation. Its `work_out` fills a worksheet."""
