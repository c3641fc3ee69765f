stimuli: {}
