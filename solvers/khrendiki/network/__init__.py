"""The value network: its features, its forward pass and its training."""
