"""One model interface, the providers behind it, similarity, the budget and retries."""
