"""Each thread's contexts, one for each device."""

import re
import threading

from ._core import Backend, Context


class _Contexts(threading.local):
    def __init__(self) -> None:
        self.by_device: dict[str, Context] = {}


_contexts = _Contexts()


def device_name(device: object) -> str:
    """The full name, as views give it: "cuda" is "cuda:0"."""
    match = re.fullmatch(r"cpu|(cuda|hip)(?::([0-9]{1,4}))?", str(device))
    if not match:
        raise ValueError(f"device: {device!r} is none of 'cpu', 'cuda:N' and 'hip:N'")
    return f"{match[1]}:{int(match[2] or 0)}" if match[1] else "cpu"


def ordinal(device: str) -> int:
    """The number in its name."""
    return int(device.partition(":")[2] or 0)


def context_for(device: str) -> Context:
    """It lasts as long as the thread."""
    contexts = _contexts.by_device
    if device not in contexts:
        contexts[device] = Context(Backend[device.partition(":")[0].upper()], ordinal(device))
    return contexts[device]
