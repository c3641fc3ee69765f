"""The stages of the paper model over whole sets of trials."""
