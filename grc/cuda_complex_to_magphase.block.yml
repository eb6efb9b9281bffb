id: cuda_complex_to_magphase
label: CUDA Complex To Mag Phase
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
-   label: mag
    domain: cuda
    dtype: float
    vlen: ${ vlen }
-   label: phase
    domain: cuda
    dtype: float
    vlen: ${ vlen }

asserts:
- ${ vlen > 0 }

templates:
    imports: from gnuradio import cuda
    make: cuda.complex_to_magphase(${vlen})

documentation: |-
    The magnitude, and the angle in radians.

file_format: 1
