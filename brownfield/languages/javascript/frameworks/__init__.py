"""The frameworks and tools that wire JavaScript and TypeScript files together."""
