"""Users' functions: loading them, running them untouched on floats, and reading them over the reals."""
