"""Runs one job over a grid of params and seeds."""
