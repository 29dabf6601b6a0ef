version: 1
variants:
  twice: {TAPS: 1, 1: 2}
