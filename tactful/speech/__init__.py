"""What the persona says: its fixed lines, and the cleaning of what a model wrote."""
