"""The weather paper's test, and what ours does with an effect that is planted or absent."""
