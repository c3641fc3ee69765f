paper: {}
