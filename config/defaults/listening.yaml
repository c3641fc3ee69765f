listening: {}
