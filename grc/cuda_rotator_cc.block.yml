id: cuda_rotator_cc
label: CUDA Rotator
category: '[CUDA]/Math Operators'
flags: [python]

parameters:
-   id: phase_inc
    label: Phase Increment
    dtype: real
    default: '0.0'
-   id: tag_inc_update
    label: Tag Increment Updates
    dtype: enum
    default: 'False'
    options: ['False', 'True']
    option_labels: ['No', 'Yes']
    hide: part

inputs:
-   domain: cuda
    dtype: complex
-   domain: message
    id: cmd
    optional: true

outputs:
-   domain: cuda
    dtype: complex

templates:
    imports: from gnuradio import cuda
    make: cuda.rotator_cc(${phase_inc}, ${tag_inc_update})
    callbacks:
    - set_phase_inc(${phase_inc})

documentation: |-
    Multiplies by a tone. The increment is in radians a sample, and the phase does not drift.

file_format: 1
