id: cuda_multiply_conjugate_cc
label: CUDA Multiply Conjugate
category: '[CUDA]/Math Operators'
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
-   domain: cuda
    dtype: complex
    vlen: ${ vlen }

outputs:
-   domain: cuda
    dtype: complex
    vlen: ${ vlen }

asserts:
- ${ vlen > 0 }

templates:
    imports: from gnuradio import cuda
    make: cuda.multiply_conjugate_cc(${vlen})

documentation: |-
    Multiplies the first input by the conjugate of the second.

file_format: 1
