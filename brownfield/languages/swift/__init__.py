"""Swift: modules from SwiftPM and Xcode, imports and extensions."""
