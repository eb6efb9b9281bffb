id: cuda_repeat
label: CUDA Repeat
category: '[CUDA]/Stream Operators'
flags: [python]

parameters:
-   id: type
    label: Type
    dtype: enum
    options: [complex, float, int, short, byte]
    option_attributes:
        size: [gr.sizeof_gr_complex, gr.sizeof_float, gr.sizeof_int, gr.sizeof_short, gr.sizeof_char]
    hide: part
-   id: interp
    label: Interpolation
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
-   domain: message
    id: interpolation
    optional: true

outputs:
-   domain: cuda
    dtype: ${ type }
    vlen: ${ vlen }

asserts:
- ${ interp > 0 }
- ${ vlen > 0 }

templates:
    imports: from gnuradio import cuda
    make: cuda.repeat(${type.size}*${vlen}, ${interp})
    callbacks:
    - set_interpolation(${interp})

documentation: |-
    Gives each item several times.

file_format: 1
