id: cuda_probe_signal_x
label: CUDA Probe Signal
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

inputs:
-   domain: cuda
    dtype: ${ type }

templates:
    imports: from gnuradio import cuda
    make: cuda.probe_signal_${type.fcn}()

documentation: |-
    Keeps the newest value. Read it with a Function Probe that calls level.

file_format: 1
