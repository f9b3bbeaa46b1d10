"""Finds the mistakes in policies, native configs and workloads."""
