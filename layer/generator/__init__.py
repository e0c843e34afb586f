"""Writes the wrappers of the layer from the declarations of an MPI library."""
