id: cuda_magphase_to_complex
label: CUDA Mag Phase To Complex
category: '[CUDA]/Type Converters'
flags: [python]

parameters:
-   id: vlen
    label: Vector Length
    dtype: int
    default: '1'
    hide: ${ 'part' if vlen == 1 else 'none' }

inputs:
-   label: mag
    domain: cuda
    dtype: float
    vlen: ${ vlen }
-   label: phase
    domain: cuda
    dtype: float
    vlen: ${ vlen }

outputs:
-   domain: cuda
    dtype: complex
    vlen: ${ vlen }

asserts:
- ${ vlen > 0 }

templates:
    imports: from gnuradio import cuda
    make: cuda.magphase_to_complex(${vlen})

documentation: |-
    Joins a magnitude and an angle in radians.

file_format: 1
