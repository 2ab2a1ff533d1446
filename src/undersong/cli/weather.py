"""Your place, what the weather does to your listening, and the paper's test."""

COMMANDS = ()
