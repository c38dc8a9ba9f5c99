"""Tracks, playlists and listens: as records, and as the arrays that models read."""
