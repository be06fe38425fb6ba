"""The record: every stored type, the log, who sees what, the library and exports."""
