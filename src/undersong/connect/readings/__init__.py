"""Weather readings from any source, brought to our units and to one row a day."""
