"""The public data sets that the papers use."""
