"""C and C++: includes, and the files that implement what a header declares."""
