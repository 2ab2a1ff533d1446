"""What a program reaches through `Library`: each feature in the words of its commands."""
