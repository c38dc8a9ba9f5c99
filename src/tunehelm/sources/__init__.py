"""Readers. Each turns a file into a Batch, and knows nothing of the store."""
