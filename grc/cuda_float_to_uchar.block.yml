id: cuda_float_to_uchar
label: CUDA Float To UChar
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
-   id: bias
    label: Bias
    dtype: real
    default: '0'

inputs:
-   domain: cuda
    dtype: float
    vlen: ${ vlen }

outputs:
-   domain: cuda
    dtype: byte
    vlen: ${ vlen }

asserts:
- ${ vlen > 0 }

templates:
    imports: from gnuradio import cuda
    make: cuda.float_to_uchar(${vlen}, ${scale}, ${bias})
    callbacks:
    - set_scale(${scale})
    - set_bias(${bias})

documentation: |-
    Multiplies by the scale, adds the bias, rounds to the nearest and saturates.

file_format: 1
