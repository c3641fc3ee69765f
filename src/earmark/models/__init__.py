"""Salience models behind one interface."""
