loudness: {}
