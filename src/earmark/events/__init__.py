"""From a salience curve to events, clips and plots."""
