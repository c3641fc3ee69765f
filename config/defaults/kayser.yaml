kayser: {}
