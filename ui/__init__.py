"""The Streamlit app. Its pages draw the record and ask `debate` to act; a rerun never calls a model."""
