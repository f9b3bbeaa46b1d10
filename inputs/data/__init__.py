"""Reads the data that a policy's inputs are bound to."""
