version: 1
name: fuzz
description: Makes a variant of a module that means the same.
plugins:
  - fuzz-data
passes:
  - fuzz: {count: 200, seed: 1}
    # A name alone has the weight 10. Else: {kind: NAME, weight: 3, options: {KEY: VALUE}}
    kinds:
      - replace-boolean-constant-with-constant-binary
      - replace-constant-with-uniform
      - {kind: replace-id-with-synonym, weight: 50}
      - {kind: replace-irrelevant-id, weight: 15}
      - {kind: add-local-variable, weight: 5}
      - {kind: add-global-variable, weight: 3}
      - access-chain
      - {kind: toggle-access-chain-instruction, weight: 5}
      - load
      - {kind: store, weight: 15}
      - add-copy-memory
      - replace-copy-memory-with-load-store
      - replace-load-store-with-copy-memory
      - push-id-through-variable
      - replace-copy-object-with-store-load
      - composite-construct
      - {kind: composite-extract, weight: 15}
      - composite-insert
      - vector-shuffle
      - expand-vector-reduction
      - split-vector-operation
      - replace-linear-algebra-instruction
      - wrap-vector-synonym
      - replace-add-sub-mul-with-carrying-extended
      - swap-commutable-operands
      - invert-comparison-operator
      - copy-object
      - add-synonym
      - equation-instruction
      - add-bitcast-synonym
      - add-select-synonym
      - {kind: add-bit-instruction-synonym, weight: 2}
      - add-op-phi-synonym
      - {kind: add-loop-to-create-int-constant-synonym, weight: 4}
      - {kind: set-memory-operands-mask, weight: 4}
      - {kind: add-no-contraction-decoration, weight: 3}
      - {kind: add-relaxed-decoration, weight: 4}
