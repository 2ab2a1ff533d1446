"""Training, the report on your journeys, and erasing them."""

COMMANDS = ()
