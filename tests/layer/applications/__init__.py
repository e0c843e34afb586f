"""Real applications, as their packages ship them."""
