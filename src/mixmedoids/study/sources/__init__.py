"""Where tables come from. Each kind has a file, so a job runs only the code of its own."""
