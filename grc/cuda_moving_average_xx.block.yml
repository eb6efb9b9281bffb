id: cuda_moving_average_xx
label: CUDA Moving Average
category: '[CUDA]/Level Controllers'
flags: [python]

parameters:
-   id: type
    label: Type
    dtype: enum
    options: [complex, float, int, short]
    option_attributes:
        fcn: [cc, ff, ii, ss]
        scale_type: [complex, real, int, int]
    hide: part
-   id: length
    label: Length
    dtype: int
    default: '1000'
-   id: scale
    label: Scale
    dtype: ${ type.scale_type }
    default: '1'
-   id: max_iter
    label: Max Iter
    dtype: int
    default: '4000'
    hide: all
-   id: vlen
    label: Vector Length
    dtype: int
    default: '1'
    hide: ${ 'part' if vlen == 1 else 'none' }

inputs:
-   domain: cuda
    dtype: ${ type }
    vlen: ${ vlen }

outputs:
-   domain: cuda
    dtype: ${ type }
    vlen: ${ vlen }

asserts:
- ${ length > 0 }
- ${ vlen > 0 }

templates:
    imports: from gnuradio import cuda
    make: cuda.moving_average_${type.fcn}(${length}, ${scale}, ${max_iter}, ${vlen})
    callbacks:
    - set_length_and_scale(${length}, ${scale})

documentation: |-
    The sum of the newest items, times the scale.

file_format: 1
