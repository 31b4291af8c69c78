"""Closed forms, and the laws of an operator on opinions."""
