"""Models of the ear, and the features computed from them."""
