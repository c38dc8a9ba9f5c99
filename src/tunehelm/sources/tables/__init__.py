"""Plain tables of tracks, playlists, listens and play counts."""
