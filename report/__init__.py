"""Results to text and JSON. Nothing is computed here."""
