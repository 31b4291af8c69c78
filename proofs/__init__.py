"""One short file for each result. `symagg prove` runs them."""
