id: cuda_multiply_const_vxx
label: CUDA Multiply Const Vector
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
        vec_type: [complex_vector, real_vector, int_vector, int_vector]
    hide: part
-   id: const
    label: Constant
    dtype: ${ type.const_type if vlen == 1 else type.vec_type }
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
- ${ vlen == 1 or vlen == len(const) }
- ${ vlen > 0 }

templates:
    imports: from gnuradio import cuda
    make: cuda.multiply_const_${'v' * (context.get('vlen')() > 1)}${type.fcn}(${const})
    callbacks:
    - set_k(${const})

documentation: |-
    Multiplies by a constant, or vectors by a vector of constants.

file_format: 1
