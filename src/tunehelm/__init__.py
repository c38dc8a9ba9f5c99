"""A self-hosted playlist engine that the listener can steer."""
