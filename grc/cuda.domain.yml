id: cuda
label: CUDA
color: "#76b900"

multiple_connections_per_input: false
multiple_connections_per_output: true

templates:
-   type: [cuda, cuda]
    connect: &connect self.connect(${ make_port_sig(source) }, ${ make_port_sig(sink) })
    cpp_connect: &cpp_connect hier_block2::connect(${ make_port_sig(source) }, ${ make_port_sig(sink) })
-   type: [cuda, stream]
    connect: *connect
    cpp_connect: *cpp_connect
-   type: [stream, cuda]
    connect: *connect
    cpp_connect: *cpp_connect
