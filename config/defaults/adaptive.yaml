# None of these comes from a paper. The shipped weights were trained with them.
adaptive:
  background:
    memory_s: 6.4 # how far back the background reaches
    lag_s: 0.48 # the latest sound is left out of it
    range_db: 35 # a band this far below the average band is inaudible
  warm_up_s: 0.6 # nothing is judged before this much has been heard
  threshold: 3.0
