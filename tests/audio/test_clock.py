import struct
import subprocess
import sys
from datetime import datetime

import numpy as np
import pytest
import soundfile

from earmark.audio.clock import start_time, time_text
from earmark.audio.decode import AudioReader
from earmark.audio.metadata import Metadata
from earmark.errors import EarmarkWarning
from earmark.events.event_clips import clip_name, write_clips


def chunk(name, content):
    return name + struct.pack("<I", len(content)) + content + bytes(len(content) % 2)


def wav(path, before=b"", after=b""):
    layout = chunk(b"fmt ", struct.pack("<HHIIHH", 1, 1, 8000, 16000, 2, 16))
    path.write_bytes(chunk(b"RIFF", b"WAVE" + layout + before + chunk(b"data", bytes(200_000)) + after))
    return path


def audiomoth(text):
    return chunk(
        b"LIST", b"INFO" + chunk(b"ICMT", f"Recorded at {text} by AudioMoth 24F319055FDF2F5B".encode())
    )


def wamd(number, text):
    return struct.pack("<HI", number, len(text)) + text


def iso(path):
    start = start_time(path)
    return start and start.isoformat()


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("20240229_235958.WAV", "2024-02-29T23:59:58"),
        ("20240229_235958T.WAV", "2024-02-29T23:59:58"),
        ("24F319055FDF2F5B_20240229_235958.WAV", "2024-02-29T23:59:58"),
        ("5EC5A158.WAV", "2020-05-20T21:30:00+00:00"),
        ("S4A03895_20190522_051500.flac", "2019-05-22T05:15:00"),
        ("S4U01234_20190522_051500_000.wav", "2019-05-22T05:15:00"),
        ("SM304_0+1_20150101$120000.wav", "2015-01-01T12:00:00"),
        ("20170701_213954-1000.wav", "2017-07-01T21:39:54"),
        ("20210617T080000+1000_REC.flac", "2021-06-17T08:00:00+10:00"),
        ("20210617T080000-0330.wav", "2021-06-17T08:00:00-03:30"),
        ("site_20210617_080000Z.wav", "2021-06-17T08:00:00+00:00"),
        ("20210617_080000Zambia.wav", "2021-06-17T08:00:00"),
        ("2020-05-20-21-30-00-UTC.wav", "2020-05-20T21:30:00+00:00"),
        ("2017-03-27 20-48-52.wav", "2017-03-27T20:48:52"),
        ("20190522051500.wav", "2019-05-22T05:15:00"),
        ("4321.230607123000.wav", "2023-06-07T12:30:00"),
        ("67416073.201206071230.wav", "2020-12-06T07:12:30"),
        ("SOCAL_230607_123000.x.wav", "2023-06-07T12:30:00"),
        ("OWL_000001_2023-06-07_T05-15-00.WAV", "2023-06-07T05:15:00"),
        ("OWL_23-06-07_T05-15-00.WAV", "2023-06-07T05:15:00"),
        ("SwiftOne_20230607_051500_-0400.wav", "2023-06-07T05:15:00-04:00"),
        ("Swift_20230607_051500(+0530).wav", "2023-06-07T05:15:00+05:30"),
        ("20230607_051500_UTC-4.wav", "2023-06-07T05:15:00-04:00"),
        ("20230607_051520_900.WAV", "2023-06-07T05:15:20.900000"),
        ("20230607T051520.25+1000.wav", "2023-06-07T05:15:20.250000+10:00"),
        ("20230607_051520_0001.wav", "2023-06-07T05:15:20"),
        ("2023-06-07 at 5.15.00 PM.m4a", "2023-06-07T17:15:00"),
        ("2023-06-07-birdnet-05:15:00.wav", "2023-06-07T05:15:00"),
        ("S4A_20190522_051500_07.250s_20190522_051507.wav", "2019-05-22T05:15:07.250000"),
        ("S4A_20190522_051500_107.250s_20190522_051647.wav", "2019-05-22T05:16:47.250000"),
        ("20190522_051500Z_67.250s_20190522_051607_x0.1.wav", "2019-05-22T05:16:07.250000+00:00"),
        ("dawn_07.250s_20190522_051507.wav", "2019-05-22T05:15:07"),
        ("201206071230.wav", None),
        ("230607_0001.wav", None),
        ("991231_120000.wav", None),
        ("19700101_000012.WAV", None),
        ("20230229_120000.wav", None),
        ("20190522_251500.wav", None),
        ("20190522.wav", None),
        ("60000001.wav", None),
        ("DEADBEEF.wav", None),
        ("120190522_051500.wav", None),
        ("dawn.wav", None),
    ],
)
def test_names(tmp_path, name, expected):
    assert iso(wav(tmp_path / name)) == expected


@pytest.mark.parametrize(
    ("metadata", "expected"),
    [
        (audiomoth("21:30:05 02/05/2020 (UTC)"), "2020-05-02T21:30:05+00:00"),
        (audiomoth("21:30:05 02/05/2020"), "2020-05-02T21:30:05+00:00"),
        (audiomoth("21:30:05 02/05/2020 (UTC+2)"), "2020-05-02T21:30:05+02:00"),
        (audiomoth("21:30:05 02/05/2020 (UTC-3:30)"), "2020-05-02T21:30:05-03:30"),
        (audiomoth("00:00:05 01/01/1970 (UTC)"), None),
        (
            chunk(b"guan", b"GUANO|Version: 1.0\nTimestamp: 2017-03-27T20:48:52.250-07:00\n"),
            "2017-03-27T20:48:52.250000-07:00",
        ),
        (
            chunk(b"wamd", wamd(10, b"since 2001-01-01 01:01:01") + wamd(5, b"2014-04-02 22:59:14-05:00")),
            "2014-04-02T22:59:14-05:00",
        ),
        (chunk(b"bext", bytes(320) + b"2013-02-1519:50:21" + bytes(264)), "2013-02-15T19:50:21"),
        (chunk(b"bext", bytes(602)), None),
        (b"wamd\xff\xff\xff\xff\x05\x00", None),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_metadata_after_the_samples(tmp_path, metadata, expected):
    assert iso(wav(tmp_path / "renamed.wav", after=metadata)) == expected


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("name", "fraction"),
    [("20200502_213005", ""), ("20200502_193005", ""), ("5EADCA3D", ""), ("20200502_213005_250", ".250000")],
)
def test_a_name_that_agrees_gains_the_metadatas_zone(tmp_path, name, fraction):
    path = wav(tmp_path / f"{name}.wav", audiomoth("21:30:05 02/05/2020 (UTC+2)"))
    assert iso(path) == f"2020-05-02T21:30:05{fraction}+02:00"


@pytest.mark.parametrize(
    ("name", "winner", "expected"),
    [
        ("20200502_233005", "name", "2020-05-02T23:30:05"),
        ("200502_213105", "name", "2020-05-02T21:31:05"),
        ("020520_213005", "metadata", "2020-05-02T21:30:05+00:00"),
    ],
)
def test_a_name_and_metadata_that_disagree_are_reported(tmp_path, name, winner, expected):
    with pytest.warns(EarmarkWarning, match=f"metadata says 2020-05-02 21:30:05.*in its {winner} is used"):
        assert iso(wav(tmp_path / f"{name}.wav", audiomoth("21:30:05 02/05/2020 (UTC)"))) == expected


@pytest.mark.parametrize("place", ["before", "after"])
@pytest.mark.parametrize(
    ("metadata", "rate"),
    [
        (chunk(b"guan", b"GUANO|Version: 1.0\r\nTE:  10\r\nSamplerate: 80000"), 80_000),
        (chunk(b"guan", b"GUANO|Version: 1.0\nNote: TE: 10\nTE: 1"), 8000),
        (chunk(b"wamd", wamd(15, b"\x14\0")), 160_000),
    ],
    ids=["guano", "direct", "wamd"],
)
def test_a_slowed_recording_has_its_true_rate(tmp_path, place, metadata, rate):
    with AudioReader(wav(tmp_path / "bat.wav", **{place: metadata})) as audio:
        assert (audio.rate, sum(map(len, audio)), audio.duration_s) == (rate, 100_000, 100_000 / rate)


@pytest.mark.parametrize(("place", "rate", "notes"), [("before", 80_000, 0), ("after", 8000, 1)])
def test_a_slowed_recording_in_a_pipe_is_right_or_says_so(tmp_path, monkeypatch, place, rate, notes):
    path = wav(tmp_path / "bat.wav", **{place: chunk(b"guan", b"GUANO|Version: 1.0\nTE: 10")})
    with subprocess.Popen(["cat", path], stdout=subprocess.PIPE) as source:
        monkeypatch.setattr(sys, "stdin", source.stdout)
        with AudioReader("-") as audio:
            assert (audio.rate, sum(map(len, audio.blocks())), len(audio.notes)) == (rate, 100_000, notes)


def test_a_recording_whose_rate_was_restored_is_not_sped_up_again():
    assert Metadata(slowed=10, true_rate=384_000).time_expansion(384_000) == 1


@pytest.mark.filterwarnings("error")
def test_a_clip_starts_at_its_own_first_sample(tmp_path):
    began = start_time(
        path := wav(tmp_path / "20200502_213005.wav", audiomoth("21:30:05 02/05/2020 (UTC+2)"))
    )
    clip = tmp_path / clip_name(path.stem, 7.1, 12.5, began, 1)
    with AudioReader(path) as audio:
        write_clips(audio, {clip: (7.1, 8)}, 2, 1, began)
    assert iso(clip) == "2020-05-02T21:30:10.100000+02:00"
    assert iso(clip.rename(tmp_path / "wren.wav")) == "2020-05-02T21:30:10.100000+02:00"


def test_a_comment_that_was_carried_into_flac(tmp_path):
    with soundfile.SoundFile(tmp_path / "a.flac", "w", 8000, 1) as file:
        file.comment = "Recorded at 21:30:05 02/05/2020 (UTC) by AudioMoth 24F319055FDF2F5B"
        file.write(np.zeros(100))
    assert iso(tmp_path / "a.flac") == "2020-05-02T21:30:05+00:00"


def test_time_runs_on_past_midnight():
    assert time_text(datetime(2023, 12, 31, 23, 59, 58), 2.29) == "2024-01-01T00:00:00.290"
    assert time_text(None, 3) == ""
