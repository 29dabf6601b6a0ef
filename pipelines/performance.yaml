# Makes shaders fast: inlines everything, and optimises before and after.
version: 1
name: performance
id-overflow: compact
plugins:
  [ccp, control-flow, dead-code, inline, loops, reassociate, redundancy, simplify, spec-constants,
   ssa-rewrite, variables, wrap-opkill]
passes:
  - eliminate-dead-functions
  - fold-spec-const-op-composite
  - unify-const
  - wrap-opkill
  # Bodies shrink before they are copied, and again in their new places.
  - repeat: {max: 5, while: [loop-unroll, inline-entry-points-exhaustive]}
    passes:
      - private-to-local
      # Takes the variables that are used whole, which scalar-replacement would split for nothing.
      - ssa-rewrite
      - copy-propagate-arrays
      - {pass: scalar-replacement, options: {copies: true}}
      - convert-local-access-chains
      - ssa-rewrite
      - ccp
      - simplify-instructions
      - combine-access-chains
      - redundancy-elimination
      - {pass: simplify-cfg, options: {convert-ifs: false}}
      - {pass: loop-unroll, options: {unmarked: true}}
      - {pass: inline-entry-points-exhaustive, options: {fit-registers: true}}
      - eliminate-dead-functions
  # After inlining, which shows how many registers each loop has to spare. Drivers unroll short
  # loops, so a value that left one would only hold its registers for longer.
  - {pass: loop-invariant-code-motion, options: {short-loop: 512}}
  # May add instructions, but spares a driver the load of a whole array for one element.
  - reduce-load-size
  # A step of its own, so that a target that prefers branches can go `without` it.
  - if-conversion
  - {pass: simplify-cfg, options: {convert-ifs: false}}
  # Simpler flow shows more constants, and those can decide further branches and indices.
  - repeat:
      max: 4
      while: [copy-propagate-arrays, scalar-replacement, vectorize, reduce-load-size, simplify-cfg]
    passes:
      - copy-propagate-arrays
      - {pass: scalar-replacement, options: {copies: true}}
      - convert-local-access-chains
      - ssa-rewrite
      - simplify-instructions
      - combine-access-chains
      - vectorize
      - vector-dce
      - reassociate
      - redundancy-elimination
      - eliminate-dead-code-aggressive
      # Dead code may have been all that used the rest of a struct.
      - reduce-load-size
      # Vectorised arms may now be short enough.
      - if-conversion
      - {pass: simplify-cfg, options: {convert-ifs: false}}
  # Last, since other passes bring back the shapes that it removes.
  - {pass: portable-loops, pin: true}
