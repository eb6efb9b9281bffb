id: cuda_delay
label: CUDA Delay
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
-   id: delay
    label: Delay
    dtype: int
    default: '0'
-   id: num_ports
    label: Num Ports
    dtype: int
    default: '1'
    hide: part
-   id: vlen
    label: Vector Length
    dtype: int
    default: '1'
    hide: ${ 'part' if vlen == 1 else 'none' }
-   id: showports
    label: Show Msg Ports
    dtype: bool
    default: 'False'
    hide: part

inputs:
-   domain: cuda
    dtype: ${ type }
    vlen: ${ vlen }
    multiplicity: ${ num_ports }
-   domain: message
    id: dly
    optional: true
    hide: ${ not showports }

outputs:
-   domain: cuda
    dtype: ${ type }
    vlen: ${ vlen }
    multiplicity: ${ num_ports }

asserts:
- ${ delay >= 0 }
- ${ num_ports > 0 }
- ${ vlen > 0 }

templates:
    imports: from gnuradio import cuda
    make: cuda.delay(${type.size}*${vlen}, ${delay})
    callbacks:
    - set_dly(int(${delay}))

documentation: |-
    Puts zeros before the stream. A change while running puts in more, or drops items.

file_format: 1
