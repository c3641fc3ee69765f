"""Files as recorders and other programs leave them: all their sound is read, at its own time."""

import contextlib
import os
import subprocess
import sys
import warnings

import av
import numpy as np
import pytest
import soundfile
from sounds import RATE, assert_on_beeps, encode, save, scene

import earmark
from earmark.audio.decode import AudioReader
from earmark.audio.repair.chunks import read_header
from earmark.audio.repair.source import Source
from earmark.errors import DamageWarning, EarmarkWarning

ONSETS = (3.0, 10.0)
SOUND = scene(ONSETS, 12)
RANDOM = np.random.default_rng(0).bytes(20_000)
ID3 = b"ID3\3\0\0\0\0\x20\0" + b"TIT2\0\0\0\5\0\0\0song" + RANDOM[:4081]
APE = b"APETAGEX\xd0\7\0\0" + (5032).to_bytes(4, "little") + b"\1\0\0\0\0\0\0%c" + bytes(8)
TRAILERS = {
    "zeros": bytes(30_001),
    "ones": b"\xff" * 30_000,
    "junk": RANDOM,
    "text": b"Downloaded from somewhere.\n" * 200,
    "id3v1": b"TAG" + b"title".ljust(125),
    "id3v2": ID3,
    "ape": APE % 0xA0 + RANDOM[:5000] + APE % 0x80,
    "list": b"LIST" + (4012).to_bytes(4, "little") + b"INFOICMT" + (4000).to_bytes(4, "little") + b"x" * 4000,
}
# For each uncompressed kind: libsndfile's options, and the mark, distance, width and order of its data size.
PLAIN = {
    "wav": ({"format": "WAV"}, b"data", 4, 4, "little"),
    "wav24": ({"format": "WAVEX", "subtype": "PCM_24"}, b"data", 4, 4, "little"),
    "float": ({"format": "WAV", "subtype": "FLOAT"}, b"data", 4, 4, "little"),
    "adpcm": ({"format": "WAV", "subtype": "IMA_ADPCM"}, b"data", 4, 4, "little"),
    "rifx": ({"format": "WAV", "endian": "BIG"}, b"data", 4, 4, "big"),
    "rf64": ({"format": "RF64"}, b"ds64", 16, 8, "little"),
    "w64": ({"format": "W64"}, b"data", 16, 8, "little"),
    "aiff": ({"format": "AIFF"}, b"SSND", 4, 4, "big"),
    "caf": ({"format": "CAF"}, b"data", 4, 8, "big"),
    "au": ({"format": "AU"}, b".snd", 8, 4, "big"),
}
PACKED = {"flac": "flac", "mp3": "libmp3lame", "aac": "aac", "opus": "libopus", "m4a": "aac", "mka": "flac"}
PACKED["avi"] = "pcm_s16le"
JOINABLE = [*PLAIN, "flac", "mp3", "ogg", "opus"]


def written(tmp_path, kind, samples=SOUND, rate=RATE):
    path = tmp_path / f"part.{kind}"
    if kind in PACKED and samples.ndim == 1:
        return encode(path, samples, rate, PACKED[kind]).read_bytes()
    return save(path, samples, rate, **PLAIN.get(kind, [{}])[0]).read_bytes()


def resized(content, kind, change):
    _, mark, distance, width, order = PLAIN[kind]
    at = content.index(mark) + distance
    size = change(int.from_bytes(content[at : at + width], order))
    return content[:at] + (size % 256**width).to_bytes(width, order) + content[at + width :]


@pytest.fixture(params=["file", "pipe"])
def read(request, tmp_path, monkeypatch):
    def read(content):
        (path := tmp_path / "sound").write_bytes(content)
        with subprocess.Popen(["cat", path], stdout=subprocess.PIPE) as source:
            monkeypatch.setattr(sys, "stdin", source.stdout)
            with AudioReader(path if request.param == "file" else "-") as audio:
                return np.concatenate(list(audio.blocks())), audio

    return read


def assert_whole(samples, audio, seconds=12, slack_s=0.07):
    """The beeps begin when they should, and nothing else is loud."""
    loud = np.flatnonzero(np.abs(samples).max(axis=1) > 0.12) / audio.rate
    np.testing.assert_allclose(loud[np.diff(loud, prepend=-1) > 0.2], ONSETS, atol=slack_s)
    assert len(samples) / audio.rate == pytest.approx(seconds, abs=2 * slack_s)


@pytest.mark.parametrize("kind", PLAIN)
@pytest.mark.parametrize("change", [lambda n: n // 2, lambda n: n // 4, lambda n: 0, lambda n: -1])
def test_a_stale_or_open_length_is_read_past(tmp_path, read, kind, change):
    whole = written(tmp_path, kind)
    samples, audio = read(resized(whole, kind, change))
    np.testing.assert_array_equal(samples, read(whole)[0])
    assert_whole(samples, audio)
    assert not audio.damage


@pytest.mark.parametrize("trailer", ["zeros", "id3v1", "id3v2", "ape", "list"])
def test_what_follows_the_samples_of_a_stale_file_is_no_sound(tmp_path, read, trailer):
    samples, audio = read(resized(written(tmp_path, "wav"), "wav", lambda n: n // 2) + TRAILERS[trailer])
    assert len(samples) == len(SOUND)
    assert audio.notes == ["its header counts only the first 6.0 s; the rest was read too"]


def test_a_wrong_outer_size_does_not_matter(tmp_path, read):
    whole = written(tmp_path, "wav")
    for size in (0, 100, 0x6000_0000):
        samples, audio = read(whole[:4] + size.to_bytes(4, "little") + whole[8:])
        assert (len(samples), audio.notes, audio.damage) == (len(SOUND), [], [])


@pytest.mark.parametrize("count", [0, len(SOUND) // 2, 2 * len(SOUND)])
def test_a_flac_files_count_does_not_matter(tmp_path, read, count):
    whole = written(tmp_path, "flac")
    samples, audio = read(whole[:22] + count.to_bytes(4) + whole[26:])
    assert (len(samples), audio.damage) == (len(SOUND), [])


@pytest.mark.parametrize("kind", ["wav", "float", "aiff", "w64", "flac", "mp3", "aac", "ogg", "opus", "mka"])
@pytest.mark.parametrize("trailer", TRAILERS)
def test_tags_padding_and_junk_at_the_end_change_nothing(tmp_path, read, kind, trailer):
    whole = written(tmp_path, kind)
    samples, audio = read(whole + TRAILERS[trailer])
    plain = read(whole)[0]
    assert len(samples) == pytest.approx(len(plain), abs=1024 * (kind == "aac"))
    np.testing.assert_array_equal(samples[: len(SOUND)], plain[: len(SOUND)])
    assert (audio.notes, audio.damage) == ([], [])


@pytest.mark.parametrize("kind", JOINABLE)
@pytest.mark.parametrize("between", ["", "id3v1", "zeros"])
def test_joined_files_are_read_through(tmp_path, read, kind, between):
    first, second = (written(tmp_path, kind, half) for half in np.split(SOUND, 2))
    samples, audio = read(first + TRAILERS.get(between, b"") + second)
    assert_whole(samples, audio, slack_s=0.08)  # PyAV 19 writes MP3s that begin 33 ms late, in any decoder
    assert not audio.damage


@pytest.mark.parametrize("kind", ["wav", "flac", "mp3", "ogg"])
@pytest.mark.parametrize(("rate", "channels"), [(8000, 1), (44_100, 2), (RATE, 2)])
@pytest.mark.parametrize("order", [1, -1])
def test_joined_files_may_differ_in_rate_and_channels(tmp_path, read, kind, rate, channels, order):
    forms = [(RATE, 1), (rate, channels)][::order]
    parts = [
        written(tmp_path, kind, np.tile(scene([onset], 6, rate)[:, None], channels), rate)
        for onset, (rate, channels) in zip((3, 4), forms, strict=True)
    ]
    samples, audio = read(b"".join(parts))
    assert (audio.rate, audio.channels) == forms[0]
    assert_whole(samples, audio)
    assert "changes to" in audio.notes[0] and "at 6.0 s" in audio.notes[0]


@pytest.mark.parametrize(
    ("name", "codec"),
    [
        ("a.mkv", "aac"),
        ("a.mp4", "aac"),
        ("a.ts", "mp2"),
        ("a.mkv", "libopus"),
        ("a.mov", "aac"),
        ("a.mkv", "flac"),
    ],
)
@pytest.mark.parametrize("missing_s", [0.15, 2])
def test_missing_packets_do_not_shift_what_follows(tmp_path, name, codec, missing_s):
    path = encode(tmp_path / name, SOUND, RATE, codec, video_lead_s=0, lose=[(5, 5 + missing_s)])
    with AudioReader(path) as audio:
        assert_whole(np.concatenate(list(audio.blocks())), audio)
    assert not audio.damage
    assert len(audio.notes) == 1 and audio.notes[0].startswith("sound is missing from 5.")


@pytest.mark.parametrize("kind", ["flac", "mp3", "aac", "ogg", "m4a"])
@pytest.mark.parametrize("filler", [bytes(4000), RANDOM[:4000]], ids=["zeros", "junk"])
def test_overwritten_bytes_are_placed_and_reported(tmp_path, kind, filler):
    whole = written(tmp_path, kind)
    middle = len(whole) // 2
    (path := tmp_path / "a").write_bytes(whole[:middle] + filler + whole[middle + len(filler) :])
    with pytest.warns(EarmarkWarning, match=r"(damaged|missing) (from|at) [4-6]\.\d"):
        assert_on_beeps(earmark.events(earmark.salience(path))["peak_s"], ONSETS)


@pytest.mark.parametrize("kind", [*PLAIN, "flac", "mp3", "aac", "ogg", "opus", "mka", "avi"])
def test_a_cut_off_file_gives_its_events_and_a_warning(tmp_path, kind):
    whole = written(tmp_path, kind)
    (path := tmp_path / "a").write_bytes(whole[: len(whole) * 6 // 10])
    with pytest.warns(DamageWarning, match=r"cut off or damaged: only [4-7]\.\d s"):
        assert_on_beeps(earmark.events(earmark.salience(path))["peak_s"], ONSETS[:1])


@pytest.mark.parametrize("placeholder", [0x7FFF_F000, 0xFFFF_FFFF])
def test_a_placeholder_sets_no_limit(tmp_path, placeholder):
    header = resized(written(tmp_path, "wav", SOUND[:0]), "wav", lambda _: placeholder)
    (path := tmp_path / "a.wav").write_bytes(header)
    os.truncate(path, 1 << 20)

    with path.open("rb", buffering=0) as file:
        assert read_header(Source(file)).claimed is None


def test_an_audiomoths_triggered_file_is_expanded(tmp_path, read):
    samples = np.rint(SOUND * 2**15).astype("<i2")
    # Blocks count from the start of the file, 22 samples early. The second beep is the trigger.
    start, blocks = 256 * 300 - 22, 324
    marker = np.r_[np.where(blocks >> np.arange(32) & 1, 1, -1), np.zeros(224)].astype("<i2")
    soundfile.write(tmp_path / "T.WAV", np.r_[samples[:start], marker, samples[start + 256 * blocks :]], RATE)
    assert_whole(*read((tmp_path / "T.WAV").read_bytes()), slack_s=0.005)
    with warnings.catch_warnings(action="error"):
        assert_on_beeps(earmark.events(earmark.salience(tmp_path / "T.WAV"))["peak_s"], ONSETS)


def test_a_film_whose_sound_starts_first_keeps_the_sounds_clock(tmp_path):
    path = encode(tmp_path / "a.mkv", SOUND, RATE, "flac", video_lead_s=0)
    with av.open(path) as film, av.open(tmp_path / "b.mkv", "w") as shifted:
        tracks = {track: shifted.add_stream_from_template(track) for track in film.streams}
        for packet in film.demux():
            if packet.size:
                if packet.stream.type == "video":
                    packet.pts = packet.dts = packet.pts + round(2 / packet.time_base)
                packet.stream = tracks[packet.stream]
                shifted.mux(packet)
    with AudioReader(tmp_path / "b.mkv") as audio:
        assert_whole(np.concatenate(list(audio)), audio, slack_s=0.005)


@pytest.mark.parametrize("kind", ["wav", "aiff", "caf", "flac", "mp3", "ogg", "mka"])
def test_no_damage_gives_a_traceback(tmp_path, kind):
    whole, random = written(tmp_path, kind, SOUND[: 2 * RATE]), np.random.default_rng(1)
    opened = 0
    for _ in range(30):
        content = np.frombuffer(whole, np.uint8)[: random.integers(1, 2 * len(whole))].copy()
        content[random.integers(0, min(len(content), random.choice([60, 10**6])), 2)] = random.choice(
            [0, 255]
        )
        (tmp_path / "a").write_bytes(content)
        with contextlib.suppress(earmark.EarmarkError), AudioReader(tmp_path / "a") as audio:
            opened += sum(map(len, audio.blocks())) > 0
    assert opened > 5


def test_the_command_writes_a_cut_off_files_events_and_fails(tmp_path):
    (tmp_path / "a.wav").write_bytes(written(tmp_path, "wav")[: 2 * 6 * RATE])
    command = [sys.executable, "-m", "earmark", "detect", "a.wav", "--clips", "clips"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, len(done.stdout.splitlines()), len(list(tmp_path.glob("clips/*")))) == (1, 2, 1)
    assert done.stderr == "earmark: a.wav: cut off or damaged: only 6.0 s of it can be read\n"


@pytest.mark.parametrize("kind", ["m4a", "mka", "aac"])
def test_joined_files_of_other_containers_are_read_through(tmp_path, kind):
    (tmp_path / "a").write_bytes(b"".join(written(tmp_path, kind, half) for half in np.split(SOUND, 2)))
    with AudioReader(tmp_path / "a") as audio:
        assert_whole(np.concatenate(list(audio.blocks())), audio, slack_s=0.17 if kind == "aac" else 0.07)
    assert not audio.damage


def test_damage_to_a_flac_files_first_frames_shifts_nothing(tmp_path, read):
    whole = written(tmp_path, "flac")
    first = whole.index(b"\xff\xf8", 42)
    samples, audio = read(whole[:first] + bytes(9000) + whole[first + 9000 :])
    assert_whole(samples, audio, slack_s=0.005)
    assert audio.damage[0].startswith("damaged from 0.0 to 0.")


@pytest.mark.parametrize(("jitter_ms", "stretch"), [(9, 1), (0, 1.02), (0, 0.98)])
def test_stamps_that_jitter_or_drift_are_followed_without_a_word(tmp_path, jitter_ms, stretch):
    path, random = encode(tmp_path / "a.webm", SOUND, RATE, "libopus"), np.random.default_rng(0)
    with av.open(path) as steady, av.open(tmp_path / "b.webm", "w") as wavering:
        track = wavering.add_stream_from_template(steady.streams[0])
        for packet in steady.demux():
            if packet.size:
                error = int(random.integers(-jitter_ms, jitter_ms + 1)) * (packet.pts > 20)
                packet.pts = packet.dts = round(packet.pts * stretch) + error
                packet.stream = track
                wavering.mux(packet)
    with warnings.catch_warnings(action="error"):
        found = earmark.events(earmark.salience(tmp_path / "b.webm", model="loudness"))
    np.testing.assert_allclose(found["start_s"], np.multiply(ONSETS, stretch), atol=0.15)


@pytest.mark.parametrize("kind", ["mp3", "aac"])
def test_whole_frames_of_zeros_keep_their_time(tmp_path, read, kind):
    whole = written(tmp_path, kind)
    with av.open(tmp_path / f"part.{kind}") as container:
        start, stop = [packet.pos for packet in container.demux()][80:86:5]
    samples, audio = read(whole[:start] + bytes(stop - start) + whole[stop:])
    assert len(samples) == pytest.approx(len(read(whole)[0]), abs=576)
    assert audio.damage[0].startswith("damaged from")
