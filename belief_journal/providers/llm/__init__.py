"""The judge and the resolver that ask a hosted language model."""
