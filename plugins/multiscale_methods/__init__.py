"""The built-in methods. They use only the public API, and load like any other plugin."""
