"""A FLAC frame with a tag or junk behind it, which FFmpeg drops before its version 8.

macOS 13 on ARM has no wheel of a later one.
"""

from contextlib import suppress
from typing import Any

import av

_SYNC_CODES = (b"\xff\xf8", b"\xff\xf9")
_POLYNOMIAL = 0x18005
_CRC_BYTES = 2
_LONGEST_FRAME = 1 << 18


def leading_frame(decoder: Any, packet: Any) -> list[Any] | None:
    """Decode the frame with which a packet begins, or return None if that is not whole.

    A frame ends with its own CRC-16, so the CRC of all its bytes is zero.
    """
    data = bytes(packet)[:_LONGEST_FRAME]
    crc = 0
    for end, byte in enumerate(data if data.startswith(_SYNC_CODES) else b"", 1):
        before, crc = crc, crc ^ byte << 8
        for _ in range(8):
            crc = crc << 1 ^ (_POLYNOMIAL if crc & 0x8000 else 0)
        if before and not crc:
            frame = av.Packet(data[: end + _CRC_BYTES])  # a stored CRC may itself end in zeros
            frame.pts, frame.time_base = packet.pts, packet.time_base
            with suppress(av.FFmpegError):
                return decoder.decode(frame)
    return None
