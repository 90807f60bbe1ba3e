"""A straight-line program: how one is represented, traced from Python and run with NumPy."""
