"""What every guide needs of the journal: reactions, affinity and recency. No I/O."""
