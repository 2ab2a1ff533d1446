"""Music for the weather: the paper's models, and ours, which holds on later days."""
