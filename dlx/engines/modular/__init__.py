"""Proofs by parity and divisibility that there is no solution."""
