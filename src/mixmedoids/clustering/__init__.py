"""Starts, refinements, and the named methods that are composed of them."""
