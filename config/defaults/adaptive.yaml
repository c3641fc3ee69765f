adaptive: {}
