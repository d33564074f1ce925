"""The public functions, which join the edges to the engine and the selector."""
