id: cuda_nlog10_ff
label: CUDA Log10
category: '[CUDA]/Math Operators'
flags: [python]

parameters:
-   id: n
    label: n
    dtype: real
    default: '1'
-   id: k
    label: k
    dtype: real
    default: '0'
-   id: vlen
    label: Vector Length
    dtype: int
    default: '1'
    hide: ${ 'part' if vlen == 1 else 'none' }

inputs:
-   domain: cuda
    dtype: float
    vlen: ${ vlen }

outputs:
-   domain: cuda
    dtype: float
    vlen: ${ vlen }

asserts:
- ${ vlen > 0 }

templates:
    imports: from gnuradio import cuda
    make: cuda.nlog10_ff(${n}, ${vlen}, ${k})

documentation: |-
    n * log10(x) + k. Zero and below give a finite floor.

file_format: 1
