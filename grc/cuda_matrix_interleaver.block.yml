id: cuda_matrix_interleaver
label: CUDA Matrix Interleaver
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
-   id: vlen
    label: Vector Length
    dtype: int
    default: '1'
    hide: ${ 'part' if vlen == 1 else 'none' }
-   id: rows
    label: Rows
    dtype: int
    default: '1'
-   id: cols
    label: Columns
    dtype: int
    default: '1'
-   id: deint
    label: Deinterleave
    dtype: enum
    default: 'False'
    options: ['False', 'True']
    option_labels: ['No', 'Yes']

inputs:
-   domain: cuda
    dtype: ${ type }
    vlen: ${ vlen }

outputs:
-   domain: cuda
    dtype: ${ type }
    vlen: ${ vlen }

asserts:
- ${ rows > 0 }
- ${ cols > 0 }
- ${ vlen > 0 }

templates:
    imports: from gnuradio import cuda
    make: cuda.matrix_interleaver(${type.size}*${vlen}, ${rows}, ${cols}, ${deint})
    callbacks:
    - set_rowsandcols(${rows}, ${cols}, ${deint})

documentation: |-
    Writes a matrix by rows and reads it by columns, or the reverse.

file_format: 1
