"""What the keys and the palette do. One that asks or works is a coroutine, and runs as a worker."""
