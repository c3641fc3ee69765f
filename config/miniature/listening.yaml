listening:
  statistics: {resamples: 200}
  simulated: {population: 100}
