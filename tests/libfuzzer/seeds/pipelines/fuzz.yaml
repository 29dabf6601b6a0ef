version: 1
passes:
  - fuzz: {count: 5, seed: 2}
    kinds: [load, {kind: store, weight: 3}]
