"""From a config to jobs, and from their fits to one long table."""
