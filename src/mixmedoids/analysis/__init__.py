"""Help to choose and to read a clustering."""
