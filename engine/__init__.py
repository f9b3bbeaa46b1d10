"""Compiles a checked policy and runs it."""
