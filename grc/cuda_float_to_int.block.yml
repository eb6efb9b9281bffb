id: cuda_float_to_int
label: CUDA Float To Int
category: '[CUDA]/Type Converters'
flags: [python]

parameters:
-   id: vlen
    label: Vector Length
    dtype: int
    default: '1'
    hide: ${ 'part' if vlen == 1 else 'none' }
-   id: scale
    label: Scale
    dtype: real
    default: '1'

inputs:
-   domain: cuda
    dtype: float
    vlen: ${ vlen }

outputs:
-   domain: cuda
    dtype: int
    vlen: ${ vlen }

asserts:
- ${ vlen > 0 }

templates:
    imports: from gnuradio import cuda
    make: cuda.float_to_int(${vlen}, ${scale})
    callbacks:
    - set_scale(${scale})

documentation: |-
    Multiplies by the scale, rounds to the nearest and saturates.

file_format: 1
