id: cuda_complex_to_interleaved_short
label: CUDA Complex To IShort
category: '[CUDA]/Type Converters'
flags: [python]

parameters:
-   id: scale_factor
    label: Scale Factor
    dtype: real
    default: '1.0'
-   id: vector_output
    label: Vector Output
    dtype: enum
    default: 'False'
    options: ['False', 'True']
    option_labels: ['No', 'Yes']
    option_attributes:
        vlen: [1, 2]

inputs:
-   domain: cuda
    dtype: complex

outputs:
-   domain: cuda
    dtype: short
    vlen: ${ vector_output.vlen }

templates:
    imports: from gnuradio import cuda
    make: cuda.complex_to_interleaved_short(${vector_output}, ${scale_factor})
    callbacks:
    - set_scale_factor(${scale_factor})

documentation: |-
    I and Q in turn, times the scale factor, rounded to the nearest and saturated.

file_format: 1
