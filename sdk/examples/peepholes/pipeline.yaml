# `performance` with ten private rules. The float rules change results, so they need `float: fast`.
version: 1
float: fast
passes:
  - include: performance
    options:
      simplify-instructions: {rules: [./acme.rules]}
