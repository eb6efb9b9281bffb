id: cuda_short_to_char
label: CUDA Short To Char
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
    dtype: short
    vlen: ${ vlen }

outputs:
-   domain: cuda
    dtype: byte
    vlen: ${ vlen }

asserts:
- ${ vlen > 0 }

templates:
    imports: from gnuradio import cuda
    make: cuda.short_to_char(${vlen})

documentation: |-
    Keeps the high byte.

file_format: 1
