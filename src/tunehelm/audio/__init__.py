"""Hearing audio: from a file to descriptors, in worker processes."""
