id: cuda_integrate_xx
label: CUDA Integrate
category: '[CUDA]/Math Operators'
flags: [python]

parameters:
-   id: type
    label: Type
    dtype: enum
    options: [complex, float, int, short]
    option_attributes:
        fcn: [cc, ff, ii, ss]
    hide: part
-   id: decim
    label: Decimation
    dtype: int
    default: '1'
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
- ${ decim > 0 }
- ${ vlen > 0 }

templates:
    imports: from gnuradio import cuda
    make: cuda.integrate_${type.fcn}(${decim}, ${vlen})

documentation: |-
    Sums each group of items into one.

file_format: 1
