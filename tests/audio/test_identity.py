import hashlib
import os

import av
import numpy as np
import pytest
import soundfile
from sounds import RATE, encode

from earmark.audio import identity
from earmark.audio.identity import sound_id

SAMPLES = np.random.default_rng(0).integers(-3000, 3000, (5 * RATE, 2)).astype("<i2")
ID3V1 = b"TAG" + b"title".ljust(125)
ID3V2 = b"ID3\3\0\0\0\0\0\x0f" + b"TIT2\0\0\0\5\0\0\0song"


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setattr(identity, "user_cache_path", lambda *_, **__: tmp_path / "cache")


def written(path, samples=SAMPLES, title=None):
    with soundfile.SoundFile(path, "w", RATE, 2, "PCM_16") as file:
        if title:
            file.title = title
        file.write(samples)
    return path


@pytest.mark.parametrize("name", ["a.wav", "a.flac", "a.aiff", "a.caf"])
@pytest.mark.parametrize("title", [None, "dawn"])
def test_a_lossless_file_is_known_by_its_rate_and_samples_for_good(tmp_path, name, title):
    expected = hashlib.sha256(f"{RATE} 2 s16".encode() + SAMPLES.tobytes()).hexdigest()[:32]
    path = written(tmp_path / name, title=title)
    assert [sound_id(path), sound_id(path)] == [expected, expected]


@pytest.mark.parametrize("settled_s", [-1, 60])
def test_one_sample_counts_though_size_and_date_stay_and_the_header_is_stale(
    tmp_path, monkeypatch, settled_s
):
    monkeypatch.setattr(identity, "_SETTLED_S", settled_s)
    content, found = bytearray(written(path := tmp_path / "a.wav").read_bytes()), set()
    content[40:44] = (4000).to_bytes(4, "little")
    for _ in range(2):
        content[len(content) // 2] ^= 1
        path.write_bytes(content)
        os.utime(path, (0, 0))
        found.add(sound_id(path))
    assert len(found) == 2


@pytest.mark.parametrize(
    ("kind", "codec"), [("mp3", "libmp3lame"), ("aac", "aac"), ("m4a", "aac"), ("opus", "libopus")]
)
def test_a_lossy_file_is_known_by_its_packets(tmp_path, kind, codec):
    path = encode(tmp_path / f"a.{kind}", SAMPLES[:RATE, 0] / 2**15, RATE, codec)
    tagged = tmp_path / f"b.{kind}"
    if kind in ("mp3", "aac"):
        tagged.write_bytes(ID3V2 + path.read_bytes() + ID3V1)
    else:
        with av.open(path) as plain, av.open(tagged, "w") as copy:
            copy.metadata["title"] = "dawn"
            track = copy.add_stream_from_template(plain.streams[0])
            for packet in plain.demux():
                if packet.size:
                    packet.stream = track
                    copy.mux(packet)
    other = encode(tmp_path / f"c.{kind}", SAMPLES[:RATE, 1] / 2**15, RATE, codec)
    assert sound_id(path) == sound_id(tagged) != sound_id(other)


def test_a_cut_off_flac_is_another_recording(tmp_path):
    whole = sound_id(path := written(tmp_path / "a.flac"))
    os.truncate(path, path.stat().st_size // 2)
    assert sound_id(path) != whole


def test_a_file_without_sound_is_known_by_its_bytes(tmp_path):
    (tmp_path / "a.wav").write_bytes(b"words")
    assert sound_id(tmp_path / "a.wav") == hashlib.sha256(b"words").hexdigest()[:32]
