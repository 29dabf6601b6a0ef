version: 1
transformations:
  - kind: add-dead-block
    before: {base: 45, opcode: OpLoad, skip: 0}
    condition: 0
    spare-ids: {first: 85, count: 3}
  - kind: add-dead-continue
    from: 86
    to: 43
    condition: 0
  - kind: add-synonym
    value: 17
    opcode: OpShiftLeftLogical
    before: {base: 76, opcode: OpAccessChain, skip: 0}
    spare-ids: {first: 88, count: 1}
  - kind: wrap-early-terminator-in-function
    block: 30
    spare-ids: {first: 89, count: 3}
  - kind: add-loop-preheader
    block: 40
    spare-ids: {first: 92, count: 1}
  - kind: toggle-access-chain-instruction
    instruction: {base: 80, opcode: OpAccessChain, skip: 0}
  - kind: add-op-phi-synonym
    block: 40
    value: 17
    spare-ids: {first: 93, count: 1}
  - kind: add-op-phi-synonym
    block: 70
    value: 93
    synonyms: {42: 17}
    spare-ids: {first: 94, count: 1}
  - kind: add-bitcast-synonym
    value: 17
    before: {base: 88, opcode: OpShiftLeftLogical, skip: 0}
    spare-ids: {first: 95, count: 2}
  - kind: add-parameter
    function: 89
    type: 21
    spare-ids: {first: 97, count: 2}
  - kind: wrap-vector-synonym
    instruction: {base: 47, opcode: OpSLessThan, skip: 0}
    lanes: 4
    lane: 3
    spare-ids: {first: 99, count: 7}
  - kind: composite-insert
    composite: 99
    index: 0
    object: 45
    before: {base: 53, opcode: OpLoad, skip: 0}
    spare-ids: {first: 106, count: 1}
  - kind: propagate-instruction-up
    value: 106
    spare-ids: {first: 107, count: 2}
  - kind: replace-add-sub-mul-with-carrying-extended
    instruction: {base: 66, opcode: OpIAdd, skip: 0}
    spare-ids: {first: 109, count: 5}
  - kind: replace-id-with-synonym
    use: {id: 17, base: 76, opcode: OpAccessChain, skip: 0, operand: 1}
    replacement: 93
  - kind: declare
    opcode: OpConstantTrue
    fresh-id: 114
    type: 21
  - kind: merge-function-returns
    function: 4
    outer-header: 115
    unreachable-continue: 116
    outer-return: 117
  - kind: vector-shuffle
    first: 101
    second: 101
    components: [2, 3]
    before: {base: 84, opcode: OpCompositeConstruct, skip: 0}
    spare-ids: {first: 118, count: 2}
  - kind: push-id-through-variable
    value: 22
    before: {base: 22, opcode: OpSelectionMerge, skip: 0}
    spare-ids: {first: 120, count: 3}
  - kind: replace-id-with-synonym
    use: {id: 17, base: 88, opcode: OpShiftLeftLogical, skip: 0, operand: 1}
    replacement: 94
  - kind: add-op-phi-synonym
    block: 31
    value: 22
    synonyms: {24: 121}
    spare-ids: {first: 123, count: 1}
