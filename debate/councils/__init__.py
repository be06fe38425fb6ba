"""Four procedures that put models to work on a question, a decision, a plan or a text."""
