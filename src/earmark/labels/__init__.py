"""Label files, the recordings that they belong to, and a curve's scores against them."""
