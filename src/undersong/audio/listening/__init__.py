"""Musical judgements on those signals, as pure functions that the meters call."""
