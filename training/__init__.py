"""The renderer, the networks and their training. Not installed with the product."""
