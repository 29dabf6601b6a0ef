version: 1
name: fuzz
description: Makes a variant of a module that means the same.
plugins:
passes:
  - fuzz: {count: 200, seed: 1}
    # A name alone has the weight 10. Else: {kind: NAME, weight: 3, options: {KEY: VALUE}}
    kinds:
