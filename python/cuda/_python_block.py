# SPDX-License-Identifier: GPL-3.0-or-later
"""The bases of GPU blocks that are written in Python."""

import operator
from collections.abc import Callable, Sequence
from typing import Any

from gnuradio import gr

from ._arrays import DeviceArrays, HostArrays
from .cuda_python import _gateway, _gateway_owner, backend

_CALLED_PRODUCE = -2


def _signature(ports: Any) -> Any:
    if isinstance(ports, gr.py_io_signature):
        return ports
    types = ports or ()
    return gr.py_io_signature(len(types), len(types), types)


# Companion knows an Embedded Python Block by this base. Its C++ half is replaced by ours.
class _block(gr.gateway.gateway_block):  # type: ignore[misc]
    def __init__(self, name: str, in_sig: Any, out_sig: Any) -> None:
        self.__signatures = _signature(in_sig), _signature(out_sig)
        ports = (each.gr_io_signature() for each in self.__signatures)
        self.__owner = _gateway_owner(self, name, *ports)
        self.__has_rate = not isinstance(self, basic_block)
        if self.__has_rate:
            self.gateway._set_rate(1, 1)
        self.__rings = None
        self.msg_handlers: dict[str, Callable[[Any], object]] = {}
        self.__arrays = DeviceArrays() if backend() == "cuda" else HostArrays()
        if isinstance(self.__arrays, DeviceArrays):
            self.gateway._use_stream(self.stream)

    @property
    def xp(self) -> Any:
        """The module of the arrays: `cupy`, or `numpy` on the CPU backend."""
        return self.__arrays.xp

    @property
    def stream(self) -> Any:
        """The block's `cupy.cuda.Stream`, which is current in work() and message handlers."""
        return self.__arrays.stream

    @property
    def gateway(self) -> Any:
        return self.__owner.share()

    def _is_made(self) -> bool:
        return "_block__owner" in vars(self)

    def __getattr__(self, name: str) -> Any:
        if not self._is_made():
            raise AttributeError(f"{type(self).__name__} has not called its base's __init__()")
        if not callable(getattr(_gateway, name, None)):
            return getattr(self.gateway, name)
        # A method of the C++ half would keep the block alive for ever, if the block stored it.
        return lambda *values, **named: getattr(self.gateway, name)(*values, **named)

    def in_sig(self) -> Any:
        return self.__signatures[0]

    def out_sig(self) -> Any:
        return self.__signatures[1]

    def fixed_rate_noutput_to_ninput(self, noutput_items: int) -> int:
        return int(self.gateway.fixed_rate_noutput_to_ninput(noutput_items))

    def forecast(self, noutput_items: int, ninputs: int) -> Sequence[int]:
        """The items that each input must hold for that many outputs."""
        return [self.fixed_rate_noutput_to_ninput(noutput_items)] * ninputs

    def set_msg_handler(self, which_port: Any, handler_function: Callable[[Any], object]) -> None:
        self.gateway._pass_messages(which_port)
        self.msg_handlers[str(which_port)] = handler_function

    # The C++ half calls the rest, on the block's thread.

    def _gateway_start(self) -> bool:
        """Returns whether the block has a forecast() of its own."""
        self.stream.use()
        self.start()
        return getattr(self.forecast, "__func__", None) is not _block.forecast

    def _gateway_stop(self) -> None:
        self.__rings = None
        try:
            self.stop()
        finally:
            self.__arrays.free_idle_memory()

    def _gateway_message(self, port: Any, message: Any) -> None:
        self.stream.use()
        self.msg_handlers[str(port)](message)

    def _gateway_forecast(self, noutput_items: int, ninputs: int) -> list[int]:
        needs = [int(each) for each in self.forecast(noutput_items, ninputs)]
        if len(needs) != ninputs or min(needs, default=0) < 0:
            raise ValueError(f"forecast() must return {ninputs} counts of items, not {needs}")
        return needs

    def _gateway_work(
        self, sources: list[int], lengths: list[int], sinks: list[int], room: int
    ) -> int:
        if self.__rings is None:
            self.__rings = self.gateway._rings()
            self.__in_types = self.in_sig().port_types(len(sources))
            self.__out_types = self.out_sig().port_types(len(sinks))
            self.__longest_call = 0
        if (length := max([room, *lengths])) > self.__longest_call:
            self.__longest_call = length
            self.__arrays.free_idle_memory()  # or CuPy keeps temporaries of each size outgrown
        view, rings = self.__arrays.view, self.__rings
        inputs = [
            view(address, (length, *dtype.shape), dtype.base, rings)
            for address, length, dtype in zip(sources, lengths, self.__in_types, strict=True)
        ]
        outputs = [
            view(address, (room, *dtype.shape), dtype.base, rings)
            for address, dtype in zip(sinks, self.__out_types, strict=True)
        ]
        self.__arrays.stream.use()
        result = (self.work if self.__has_rate else self.general_work)(inputs, outputs)
        try:
            count = operator.index(result)
        except TypeError:
            raise TypeError(f"work() must return a number of items, not {result!r}") from None
        if count < _CALLED_PRODUCE or (count > room and (sinks or self.__has_rate)):
            raise ValueError(f"work() returned {count}, and its call has {room} items")
        return count


class basic_block(_block):
    """`gr.basic_block` on the GPU: general_work() gets arrays of `self.xp`, and only queues.

    It may call consume() and produce() before it queues its kernels.
    """


class sync_block(_block):
    """`gr.sync_block` on the GPU: work() gets arrays of `self.xp`, and only queues."""


class decim_block(_block):
    """`gr.decim_block` on the GPU: work() gets arrays of `self.xp`, and only queues."""

    def __init__(self, name: str, in_sig: Any, out_sig: Any, decim: int) -> None:
        _block.__init__(self, name, in_sig, out_sig)
        self._decim = decim

    def __setattr__(self, name: str, value: Any) -> None:
        if name == "_decim" and self._is_made():  # the one way to change a stock block's rate
            self.gateway._set_rate(1, value)
        super().__setattr__(name, value)


class interp_block(_block):
    """`gr.interp_block` on the GPU: work() gets arrays of `self.xp`, and only queues."""

    def __init__(self, name: str, in_sig: Any, out_sig: Any, interp: int) -> None:
        _block.__init__(self, name, in_sig, out_sig)
        self._interp = interp

    def __setattr__(self, name: str, value: Any) -> None:
        if name == "_interp" and self._is_made():
            self.gateway._set_rate(value, 1)
        super().__setattr__(name, value)
