"""One file for each thing that a user does with a home."""
