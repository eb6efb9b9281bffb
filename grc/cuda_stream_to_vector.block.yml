id: cuda_stream_to_vector
label: CUDA Stream to Vector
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
-   id: num_items
    label: Num Items
    dtype: int
    default: '2'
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
    vlen: ${ vlen * num_items }

asserts:
- ${ num_items > 0 }
- ${ vlen > 0 }

templates:
    imports: from gnuradio import cuda
    make: cuda.stream_to_vector(${type.size}*${vlen}, ${num_items})

documentation: |-
    Joins items into vectors.

file_format: 1
