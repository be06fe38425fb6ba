"""The team room: drafts, discussion, the vote and the speech."""
