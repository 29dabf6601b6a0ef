# Lowers after `performance`, which may fold some counts away, and refuses what is left.
version: 1
name: lowered
plugins: [lowering]
passes:
  - include: performance
  - lower-bit-count
checks: [no-bit-count]
