"""Writes the repetitive layers of the bindings, from the C headers and the table in buffers.py."""
