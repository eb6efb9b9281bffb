id: cuda_char_to_short
label: CUDA Char To Short
category: '[CUDA]/Type Converters'
flags: [python]

parameters:
-   id: vlen
    label: Vector Length
    dtype: int
    default: '1'
    hide: ${ 'part' if vlen == 1 else 'none' }

inputs:
-   domain: cuda
    dtype: byte
    vlen: ${ vlen }

outputs:
-   domain: cuda
    dtype: short
    vlen: ${ vlen }

asserts:
- ${ vlen > 0 }

templates:
    imports: from gnuradio import cuda
    make: cuda.char_to_short(${vlen})

documentation: |-
    Multiplies by 256.

file_format: 1
