"""Memory for agent frameworks. Each module needs its framework installed."""
