"""The compiled parts of the engine. Nothing here is public."""
