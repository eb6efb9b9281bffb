id: cuda_single_pole_iir_filter_xx
label: CUDA Single Pole IIR Filter
category: '[CUDA]/Filters'
flags: [python]

parameters:
-   id: type
    label: Type
    dtype: enum
    options: [float]
    option_attributes:
        fcn: [ff]
    hide: part
-   id: alpha
    label: Alpha
    dtype: real
    default: '1.0'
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
- ${ 0 <= alpha <= 1 }
- ${ vlen > 0 }

templates:
    imports: from gnuradio import cuda
    make: cuda.single_pole_iir_filter_${type.fcn}(${alpha}, ${vlen})
    callbacks:
    - set_taps(${alpha})

documentation: |-
    y[n] = (1 - alpha) * y[n - 1] + alpha * x[n], at each index of the vector.

file_format: 1
