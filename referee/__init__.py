"""Rulings, the flow, the judges, and the audits that measure them."""
