id: cuda_uchar_to_float
label: CUDA UChar To Float
category: '[CUDA]/Type Converters'
flags: [python]

inputs:
-   domain: cuda
    dtype: byte

outputs:
-   domain: cuda
    dtype: float

templates:
    imports: from gnuradio import cuda
    make: cuda.uchar_to_float()

documentation: |-
    Converts unsigned bytes.

file_format: 1
