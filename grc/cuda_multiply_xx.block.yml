id: cuda_multiply_xx
label: CUDA Multiply
category: '[CUDA]/Math Operators'
flags: [python]

parameters:
-   id: type
    label: Type
    dtype: enum
    options: [complex, float, int, short]
    option_attributes:
        fcn: [cc, ff, ii, ss]
    hide: part
-   id: num_inputs
    label: Num Inputs
    dtype: int
    default: '2'
    hide: part
-   id: vlen
    label: Vector Length
    dtype: int
    default: '1'
    hide: ${ 'part' if vlen == 1 else 'none' }

inputs:
-   domain: cuda
    dtype: ${ type }
    vlen: ${ vlen }
    multiplicity: ${ num_inputs }

outputs:
-   domain: cuda
    dtype: ${ type }
    vlen: ${ vlen }

asserts:
- ${ num_inputs > 0 }
- ${ vlen > 0 }

templates:
    imports: from gnuradio import cuda
    make: cuda.multiply_${type.fcn}(${vlen})

documentation: |-
    Multiplies its inputs.

file_format: 1
