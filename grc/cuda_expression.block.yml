id: cuda_expression
label: CUDA Expression
category: '[CUDA]/Math Operators'
flags: [python]

parameters:
-   id: formula
    label: Formula
    dtype: string
    default: gain * in0
-   id: parameters
    label: Parameters
    dtype: raw
    default: "{'gain': 1}"
-   id: num_inputs
    label: Num Inputs
    dtype: int
    default: '1'
    hide: part
-   id: type
    label: Input Type
    dtype: enum
    options: [complex, float, int, short, byte, signed_byte]
    option_labels: [Complex, Float, Int, Short, Byte, Signed Byte]
    option_attributes:
        port: [complex, float, int, short, byte, byte]
        numpy: [complex64, float32, int32, int16, uint8, int8]
    hide: part
-   id: num_other_inputs
    label: Num Other Inputs
    dtype: int
    default: '0'
    hide: part
-   id: other_type
    label: Other Input Type
    dtype: enum
    options: [complex, float, int, short, byte, signed_byte]
    option_labels: [Complex, Float, Int, Short, Byte, Signed Byte]
    option_attributes:
        port: [complex, float, int, short, byte, byte]
        numpy: [complex64, float32, int32, int16, uint8, int8]
    default: float
    hide: ${ 'part' if num_other_inputs else 'all' }
-   id: out_type
    label: Output Type
    dtype: enum
    options: [complex, float, int, short, byte, signed_byte]
    option_labels: [Complex, Float, Int, Short, Byte, Signed Byte]
    option_attributes:
        port: [complex, float, int, short, byte, byte]
        numpy: [complex64, float32, int32, int16, uint8, int8]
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
    dtype: ${ type.port }
    vlen: ${ vlen }
    multiplicity: ${ num_inputs }
-   domain: cuda
    label: other
    dtype: ${ other_type.port }
    vlen: ${ vlen }
    multiplicity: ${ num_other_inputs }
    optional: ${ num_other_inputs == 0 }
    hide: ${ num_other_inputs == 0 }
-   domain: message
    id: set
    optional: true
    hide: ${ not showports }

outputs:
-   domain: cuda
    dtype: ${ out_type.port }
    vlen: ${ vlen }

asserts:
- ${ num_inputs > 0 and num_other_inputs >= 0 and num_inputs + num_other_inputs <= 256 }
- ${ vlen > 0 }
- ${ len(formula.strip()) > 0 }
- ${ isinstance(parameters, dict) }

templates:
    imports: from gnuradio import cuda
    make: |-
        cuda.expression(
            ${formula},
            ['${type.numpy}']*${num_inputs} + ['${other_type.numpy}']*${num_other_inputs},
            '${out_type.numpy}',
            ${parameters},
            ${vlen})
    callbacks:
    - set_parameters(${parameters})

documentation: |-
    Applies a formula to each value, in one kernel: 10 * log10(norm(in0 * conj(in1)) + floor)

    The inputs are in0, in1 and so on, from the top; the other inputs, of a second type, go on counting. Parameters is a dict such as {'floor': my_slider}, and follows its variables while running. It needs a GPU.

file_format: 1
