"""Playlist files: M3U, PLS, XSPF and JSPF."""
