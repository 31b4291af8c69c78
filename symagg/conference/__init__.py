"""Ranking and auditing the papers in a review file."""
