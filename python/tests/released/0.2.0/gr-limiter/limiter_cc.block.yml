id: limiter_cc
label: Limiter
category: '[Limiter]'
flags: [python]

parameters:
-   id: level
    label: Level
    dtype: real
    default: '1'

inputs:
-   domain: cuda
    dtype: complex

outputs:
-   domain: cuda
    dtype: complex

templates:
    imports: import limiter
    make: limiter.on_base(${level})

file_format: 1
