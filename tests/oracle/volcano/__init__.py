"""Records what one cycle of the real Volcano scheduler does with a random cluster."""
