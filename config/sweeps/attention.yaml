# The width of the oscillator model's focus, and its harmonicity threshold.
grid:
  attention.model.interest.width: [6, 9]
  attention.model.links.harmonicity: [0.31, 0.46]
measures: [attention_poster]
metric: one_stream
