"""What the writers of playlist files put in them, and the readers know them again by."""

# A comment in M3U and PLS, and the creator in XSPF and JSPF.
MADE_BY = "Made by tunehelm"
TRACK_URI = "tunehelm:track:"
# VLC's options for playing part of a file, in seconds. Other players pass over them.
VLC_M3U_OPTION = "#EXTVLCOPT:"
VLC_START, VLC_STOP = "start-time=", "stop-time="
VLC_APPLICATION = "http://www.videolan.org/vlc/playlist/0"
VLC_NAMESPACE = "http://www.videolan.org/vlc/playlist/ns/0/"
