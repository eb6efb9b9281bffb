id: cuda_probe_rate
label: CUDA Probe Rate
category: '[CUDA]/Measurement Tools'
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
-   id: mintime
    label: Min Update Time (ms)
    dtype: real
    default: '500.0'
-   id: alpha
    label: Update Alpha
    dtype: real
    default: '0.15'
-   id: name
    label: Name
    dtype: string
    hide: part

inputs:
-   domain: cuda
    dtype: ${ type }
    vlen: ${ vlen }

outputs:
-   domain: message
    id: rate
    optional: true

asserts:
- ${ vlen > 0 }

templates:
    imports: from gnuradio import cuda
    make: cuda.probe_rate(${type.size}*${vlen}, ${mintime}, ${alpha}, ${name})
    callbacks:
    - set_alpha(${alpha})
    - set_name(${name})

documentation: |-
    Measures the items a second that the GPU has finished.

file_format: 1
