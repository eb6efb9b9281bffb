id: cuda_probe_signal_vx
label: CUDA Probe Signal Vector
category: '[CUDA]/Measurement Tools'
flags: [python]

parameters:
-   id: type
    label: Type
    dtype: enum
    options: [complex, float, int, short, byte]
    option_attributes:
        fcn: [c, f, i, s, b]
    hide: part
-   id: vlen
    label: Vector Length
    dtype: int
    default: '1'
    hide: ${ 'part' if vlen == 1 else 'none' }

inputs:
-   domain: cuda
    dtype: ${ type }
    vlen: ${ vlen }

asserts:
- ${ vlen > 0 }

templates:
    imports: from gnuradio import cuda
    make: cuda.probe_signal_v${type.fcn}(${vlen})

documentation: |-
    Keeps the newest vector. Read it with a Function Probe that calls level.

file_format: 1
