"""The numeric engine: every rule on floats, from two reviews to a whole conference."""
