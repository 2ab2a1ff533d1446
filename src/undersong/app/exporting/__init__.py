"""Getting a playlist out: into a file, or onto a device with its music."""
