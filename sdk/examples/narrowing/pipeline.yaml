# Ranges are known for values and not for variables, so `performance` comes first. The last passes
# fold the conversions of constants, and remove the conversions that lost their uses.
version: 1
name: narrowed
plugins: [narrowing]
passes:
  - include: performance
  - narrow-integers
  - ccp
  - eliminate-dead-code-aggressive
