"""Deciding which mentions are one track. Nothing here reads the store or the disk."""
