id: cuda_fm_deemph
label: CUDA FM Deemphasis
category: '[CUDA]/Modulators'
flags: [python]

parameters:
-   id: samp_rate
    label: Sample Rate
    dtype: real
    default: samp_rate
-   id: tau
    label: Tau
    dtype: real
    default: '75e-6'
-   id: channels
    label: Channels
    dtype: int
    default: '1'
    hide: ${ 'part' if channels == 1 else 'none' }

inputs:
-   domain: cuda
    dtype: float
    vlen: ${ channels }

outputs:
-   domain: cuda
    dtype: float
    vlen: ${ channels }

asserts:
- ${ samp_rate * tau * 3.1416 > 1 }
- ${ channels > 0 }

templates:
    imports: from gnuradio import cuda
    make: cuda.fm_deemph(${samp_rate}, ${tau}, ${channels})

documentation: |-
    Tau is 75e-6 in the Americas and South Korea, and 50e-6 elsewhere. With several channels,
    each index of the vector is filtered alone.

file_format: 1
