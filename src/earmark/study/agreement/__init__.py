"""Which model explains people: any measure of them, set against a readout of each model's curve."""
