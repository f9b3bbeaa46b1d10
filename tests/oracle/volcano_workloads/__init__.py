"""What Volcano's real controllers and webhooks make of workloads."""
