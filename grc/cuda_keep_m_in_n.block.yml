id: cuda_keep_m_in_n
label: CUDA Keep M in N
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
-   id: m
    label: M
    dtype: int
    default: '1'
-   id: n
    label: N
    dtype: int
    default: '2'
-   id: offset
    label: Initial Offset
    dtype: int
    default: '0'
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
- ${ 0 < m <= n }
- ${ 0 <= offset < n }
- ${ vlen > 0 }

templates:
    imports: from gnuradio import cuda
    make: cuda.keep_m_in_n(${type.size}*${vlen}, ${m}, ${n}, ${offset})
    callbacks:
    - set_m(${m})
    - set_n(${n})
    - set_offset(${offset})

documentation: |-
    Keeps M of every N items, from the offset on.

file_format: 1
