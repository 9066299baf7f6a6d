"""Campaigns: the saved state, the commands, and the replay that resumes a step after input."""
