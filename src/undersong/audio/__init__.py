"""From a file to tags, descriptors and traits. Knows no library."""
