"""From a salience curve to events, label files and pages."""
