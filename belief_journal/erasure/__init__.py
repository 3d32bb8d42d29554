"""Erasure. Ids, times and edges stay; everything else goes for good."""
