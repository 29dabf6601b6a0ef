version: 1
variants:
  day: &day {LIT: true, TAPS: 3, GAIN: -2.5e-1}
  night: {<<: *day, LIT: false, 3: 0xFFFFFFFFFF, SMALL: 6.5}
  "as it is": {}
