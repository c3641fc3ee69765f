analysis: {}
