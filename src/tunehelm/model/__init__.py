"""Forward passes, evidence and rewards: arrays in, arrays out."""
