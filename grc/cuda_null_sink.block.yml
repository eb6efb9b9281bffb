id: cuda_null_sink
label: CUDA Null Sink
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
-   id: num_inputs
    label: Num Inputs
    dtype: int
    default: '1'
    hide: part
-   id: bus_structure_sink
    label: Bus Connections
    dtype: raw
    default: '[[0,],]'
    hide: part

inputs:
-   domain: cuda
    dtype: ${ type }
    vlen: ${ vlen }
    multiplicity: ${ num_inputs }

asserts:
- ${ vlen > 0 }
- ${ num_inputs >= 1 }

templates:
    imports: from gnuradio import cuda
    make: cuda.null_sink(${type.size}*${vlen})

documentation: |-
    Drops its inputs on the GPU.

file_format: 1
