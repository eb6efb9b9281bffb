id: cuda_null_source
label: CUDA Null Source
category: '[CUDA]/Misc'
flags: [python]

parameters:
-   id: type
    label: Type
    dtype: enum
    options: [complex, float, int, short, byte]
    option_attributes:
        size: [gr.sizeof_gr_complex, gr.sizeof_float, gr.sizeof_int, gr.sizeof_short, gr.sizeof_char]
    hide: part
-   id: vlen
    label: Vector Length
    dtype: int
    default: '1'
    hide: ${ 'part' if vlen == 1 else 'none' }
-   id: num_outputs
    label: Num Outputs
    dtype: int
    default: '1'
    hide: part
-   id: bus_structure_source
    label: Bus Connections
    dtype: raw
    default: '[[0,],]'
    hide: part

outputs:
-   domain: cuda
    dtype: ${ type }
    vlen: ${ vlen }
    multiplicity: ${ num_outputs }

asserts:
- ${ vlen > 0 }
- ${ num_outputs >= 1 }

templates:
    imports: from gnuradio import cuda
    make: cuda.null_source(${type.size}*${vlen})

documentation: |-
    Endless zeros on the GPU.

file_format: 1
