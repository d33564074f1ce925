"""Files and other libraries' objects in, results out."""
