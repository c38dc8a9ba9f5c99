"""From a request and a method to a mix: seeds, steering, rules and reasons."""
