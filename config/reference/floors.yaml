# `make verify` fails below these, and `make accept` cannot move them.
published:
  paper:
    # Under about four fifths of the published 2.29 / 1.72 / 4.74, suspect a fault.
    dprime_tuned: { music: 2.0, nature: 1.3, speech: 3.8 }
    # The paper finds the peak inside the event "in most trials": 0.61 / 0.78 / 0.92.
    peak_in_event: { music: 0.5, nature: 0.5, speech: 0.8 }
evaluation:
  adaptive:
    # The default model must match, on new trials, what the paper's did on its own.
    peak_in_event: { music: 0.61, nature: 0.78, speech: 0.92 }
