listening:
  simulated: {population: 100}
