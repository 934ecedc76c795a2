"""All SQL: the election's and the registrar's databases, and the verifier's scratch ones."""
