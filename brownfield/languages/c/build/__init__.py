"""The include folders that build files name. They are read, never run."""
