"""The count: approvals, shares, totals and results."""
