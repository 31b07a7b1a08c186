"""Expands templates written in z precision for every element type."""
