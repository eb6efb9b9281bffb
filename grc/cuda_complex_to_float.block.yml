id: cuda_complex_to_float
label: CUDA Complex To Float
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
    dtype: complex
    vlen: ${ vlen }

outputs:
-   label: re
    domain: cuda
    dtype: float
    vlen: ${ vlen }
-   label: im
    domain: cuda
    dtype: float
    vlen: ${ vlen }
    optional: true

asserts:
- ${ vlen > 0 }

templates:
    imports: from gnuradio import cuda
    make: cuda.complex_to_float(${vlen})

documentation: |-
    Parts the real from the imaginary.

file_format: 1
