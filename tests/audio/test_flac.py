import av
import numpy as np
import pytest
from sounds import RATE, save

from earmark.audio.repair.flac import leading_frame


@pytest.mark.parametrize("trailer", [bytes(500), b"TAG" + b"title".ljust(125)])
def test_a_whole_frame_is_found_before_a_trailer_and_a_cut_one_is_not(tmp_path, trailer):
    samples = np.random.default_rng(0).integers(-3000, 3000, 1000).astype("i2")
    with av.open(save(tmp_path / "a.flac", samples, RATE)) as container:
        packet, decoder = next(container.demux()), container.streams.audio[0].codec_context

        def found(data):
            longer = av.Packet(data + trailer)
            longer.time_base = packet.time_base
            return leading_frame(decoder, longer)

        assert found(bytes(packet)[:-20]) is None
        np.testing.assert_array_equal(found(bytes(packet))[0].to_ndarray()[0], samples)
