"""Dead files: those that nothing reaches from an entry point, less any that may be used in a way the map cannot see."""
