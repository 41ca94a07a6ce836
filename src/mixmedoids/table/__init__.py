"""From a file or a DataFrame to typed, checked blocks of columns."""
