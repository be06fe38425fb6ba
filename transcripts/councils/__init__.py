"""A council as its events tell it: who sat, what each gave, and what came of it."""
