id: cuda_interp_fir_filter_xxx
label: CUDA Interpolating FIR Filter
category: '[CUDA]/Filters'
flags: [python]

parameters:
-   id: type
    label: Type
    dtype: enum
    options: [ccc, ccf, fff]
    option_labels: [Complex to Complex (Complex Taps), Complex to Complex (Real Taps), Float to Float (Real Taps)]
    option_attributes:
        input: [complex, complex, float]
        output: [complex, complex, float]
        taps: [complex_vector, real_vector, real_vector]
    hide: part
-   id: interp
    label: Interpolation
    dtype: int
    default: '1'
-   id: taps
    label: Taps
    dtype: ${ type.taps }
    default: '[1]'
-   id: samp_delay
    label: Sample Delay
    dtype: int
    default: '0'
    hide: part
-   id: channels
    label: Channels
    dtype: int
    default: '1'
    hide: ${ 'part' if channels == 1 else 'none' }

inputs:
-   domain: cuda
    dtype: ${ type.input }
    vlen: ${ channels }

outputs:
-   domain: cuda
    dtype: ${ type.output }
    vlen: ${ channels }

asserts:
- ${ samp_delay >= 0 }
- ${ len(taps) > 0 }
- ${ interp > 0 }
- ${ channels > 0 }

templates:
    imports: |-
        from gnuradio.filter import firdes
        from gnuradio import cuda
    make: |-
        cuda.interp_fir_filter_${type}(${interp}, ${taps}, ${channels})
        self.${id}.declare_sample_delay(${samp_delay})
    callbacks:
    - set_taps(${taps})

documentation: |-
    Raises the rate by a whole factor. With several channels, each index of the vector is
    filtered alone.

file_format: 1
