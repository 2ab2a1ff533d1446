"""From a file to its tags, packets and decoded frames."""
