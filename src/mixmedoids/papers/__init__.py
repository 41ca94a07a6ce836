"""The papers that are replicated. Each has a folder; catalogue.py says what goes into it."""
