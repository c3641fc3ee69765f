"""Kaya & Elhilali 2014: salience as deviance from Kalman predictions."""
