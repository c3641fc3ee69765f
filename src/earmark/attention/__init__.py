"""Wrigley and Brown's oscillator model of selective attention."""
