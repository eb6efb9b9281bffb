id: cuda_quadrature_demod_cf
label: CUDA Quadrature Demod
category: '[CUDA]/Modulators'
flags: [python]

parameters:
-   id: gain
    label: Gain
    dtype: real
    default: '1'
-   id: channels
    label: Channels
    dtype: int
    default: '1'
    hide: ${ 'part' if channels == 1 else 'none' }

inputs:
-   domain: cuda
    dtype: complex
    vlen: ${ channels }

outputs:
-   domain: cuda
    dtype: float
    vlen: ${ channels }

asserts:
- ${ channels > 0 }

templates:
    imports: |-
        import math
        from gnuradio import cuda
    make: cuda.quadrature_demod_cf(${gain}, ${channels})
    callbacks:
    - set_gain(${gain})

documentation: |-
    The angle from each sample to the next, times the gain. For FM the gain is sample rate /
    (2 * math.pi * deviation).

file_format: 1
