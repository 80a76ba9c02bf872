"""The schemas of the data files, and their translation into records."""
