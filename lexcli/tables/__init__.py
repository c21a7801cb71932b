"""Rows with named columns: reading and writing them."""
