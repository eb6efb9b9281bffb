id: cuda_multiply_const_xx
label: CUDA Multiply Const
category: '[CUDA]/Math Operators'
flags: [python]

parameters:
-   id: type
    label: Type
    dtype: enum
    options: [complex, float, int, short]
    option_attributes:
        fcn: [cc, ff, ii, ss]
        const_type: [complex, real, int, int]
    hide: part
-   id: const
    label: Constant
    dtype: ${ type.const_type }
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
- ${ vlen > 0 }

templates:
    imports: from gnuradio import cuda
    make: cuda.multiply_const_${type.fcn}(${const}, ${vlen})
    callbacks:
    - set_k(${const})

documentation: |-
    Multiplies every value by a constant.

file_format: 1
