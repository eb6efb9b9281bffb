id: cuda_conjugate_cc
label: CUDA Complex Conjugate
category: '[CUDA]/Math Operators'
flags: [python]

inputs:
-   domain: cuda
    dtype: complex

outputs:
-   domain: cuda
    dtype: complex

templates:
    imports: from gnuradio import cuda
    make: cuda.conjugate_cc()

documentation: |-
    Changes the sign of the imaginary part.

file_format: 1
