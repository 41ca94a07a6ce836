"""What is particular to the two papers: their layouts, numbers and claims."""
