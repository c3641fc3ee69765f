attention: {}
