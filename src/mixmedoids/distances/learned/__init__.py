"""The distance that is learned from a table's own groups. docs/learned.md describes it."""
