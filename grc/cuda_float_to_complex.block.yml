id: cuda_float_to_complex
label: CUDA Float To Complex
category: '[CUDA]/Type Converters'
flags: [python]

parameters:
-   id: vlen
    label: Vector Length
    dtype: int
    default: '1'
    hide: ${ 'part' if vlen == 1 else 'none' }

inputs:
-   label: re
    domain: cuda
    dtype: float
    vlen: ${ vlen }
-   label: im
    domain: cuda
    dtype: float
    vlen: ${ vlen }
    optional: true

outputs:
-   domain: cuda
    dtype: complex
    vlen: ${ vlen }

asserts:
- ${ vlen > 0 }

templates:
    imports: from gnuradio import cuda
    make: cuda.float_to_complex(${vlen})

documentation: |-
    Joins a real and an imaginary part.

file_format: 1
