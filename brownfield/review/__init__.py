"""Who should review a change."""
