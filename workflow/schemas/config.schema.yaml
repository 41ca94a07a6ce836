$schema: https://json-schema.org/draft/2020-12/schema
description: A mixmedoids study. docs/studies.md explains each key.
type: object
additionalProperties: false
properties:
  <<: &experiment
    simulated:
      type: [object, array]
      minItems: 1
      <<: &setting
        additionalProperties: false
        properties:
          name: &name {type: string, minLength: 1}
          n: &sizes {type: [integer, array], minimum: 2, minItems: 1, items: {type: integer, minimum: 2}}
          k: *sizes
          levels: *sizes
          noise: &counts {type: [integer, array], minimum: 0, minItems: 1, items: &count {type: integer, minimum: 0}}
          outliers: *counts
          columns:
            type: [object, array]
            minItems: 1
            <<: &mix
              additionalProperties: false
              properties: {numeric: *count, binary: *count, categorical: *count}
            items: {type: object, <<: *mix}
          separation:
            type: [number, array]
            minItems: 1
            <<: &degree {exclusiveMinimum: -1, exclusiveMaximum: 1}
            items: {type: number, <<: *degree}
          sizes:
            type: [string, array]
            minItems: 1
            items: {type: [string, number, array], items: &positive {type: number, exclusiveMinimum: 0}}
      items: {type: object, <<: *setting}
    distances: &distances
      type: array
      minItems: 1
      items:
        type: [string, object]
        additionalProperties: false
        properties:
          name: *name
          base: *name
          function: *name
          params: {type: object}
          numeric: *name
          scale: *name
          binary: *name
          categorical: *name
          alpha: &block_weight {type: [number, string]}
          beta: *block_weight
          gamma: *block_weight
          omega: *positive
          pooled: {type: boolean}
          weights: {type: object, additionalProperties: {type: number, minimum: 0}}
    datasets:
      type: array
      minItems: 1
      items:
        type: [string, object]
        additionalProperties: false
        properties:
          name: *name
          base: *name
          file: *name
          uci: &several {type: integer, minimum: 1}
          class: *name
          k: *several
          rows: {enum: [all, complete]}
          missing: {enum: [mean, level]}
          sheet: *name
          encoding: *name
          header: *several
          keep_rows: {type: boolean}
          empty: {type: array, minItems: 1, items: {type: [string, number]}}
          decimal: {enum: [point, comma]}
          dates: {enum: [day-first, month-first]}
          distances: *distances
          scale:
            type: object
            additionalProperties: false
            required: [by]
            properties: {by: {enum: [rank, value]}, factor: *positive}
          types:
            type: object
            additionalProperties: false
            properties:
              numeric: &names {type: array, minItems: 1, items: {type: [string, number]}}
              datetime: *names
              binary: *names
              categorical: *names
              verbatim: *names
              ignore: *names
              ordinal: {type: object, additionalProperties: *names}
              others: {enum: [numeric, binary, categorical, ignore]}
    methods:
      type: array
      minItems: 1
      items:
        type: [string, object]
        additionalProperties: false
        properties:
          name: *name
          base: *name
          function: *name
          params: {type: object}
          start: *name
          refinement: *name
          restarts: *several
          max_iter: *several
          identical_start: {enum: [repair, fail]}
    scores: {type: array, minItems: 1, items: *name}
    replications: {type: integer, minimum: 1, maximum: 10000000}
    subsets:
      type: object
      additionalProperties: false
      properties:
        count: *several
        fraction: {type: number, exclusiveMinimum: 0, maximum: 1}
    batch_size: *several
    timed: {type: boolean}
    compare: {type: boolean}
  experiments:
    type: object
    minProperties: 1
    additionalProperties: {type: object, additionalProperties: false, properties: *experiment}
  version: {enum: [1]}
  title: *name
  seed: *count
  output: *name
  source: {enum: [snapshot, uci]}
  uci_api: *name
  memory_gb: *positive
  replicate: {type: boolean}
