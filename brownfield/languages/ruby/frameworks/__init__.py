"""Rails and the libraries that are used with it: what they join by name and by convention."""
