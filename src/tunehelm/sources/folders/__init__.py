"""Music folders: finding the files, and reading what they say of themselves."""
