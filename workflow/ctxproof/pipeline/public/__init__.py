"""The public data: downloaded by its pins, and laid out as the studies read it."""
