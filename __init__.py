"""Kubernetes scheduling policy as data."""
