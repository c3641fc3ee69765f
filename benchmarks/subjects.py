"""The calls that are timed. Each function takes the folder of inputs and a length, and returns its call.

Peers run this file in their own environments, so each function imports what it needs.
"""

import json
import runpy
import sys
import tempfile
import types
import wave
from functools import partial
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from plan import FORMATS, format_name


def sound(folder, rate, seconds):
    with wave.open(str(folder / f"{rate}.wav")) as file:
        return np.frombuffer(file.readframes(rate * seconds), np.int16) * np.float32(2**-15)


def cochleagram(folder, seconds):
    import earmark

    return partial(earmark.cochleagram, sound(folder, 16000, seconds), 16000)


def _salience(model, rate, folder, seconds):
    import earmark

    return partial(earmark.salience, sound(folder, rate, seconds), rate, model)


paper = partial(_salience, "paper", 16000)
adaptive = partial(_salience, "adaptive", 44100)
kayser = partial(_salience, "kayser", 16000)


def _salience_of(name, folder, seconds):
    import earmark

    return partial(earmark.salience, _file(folder, name, seconds))


def _librosa_of(name, folder, seconds):
    """PCEN's defaults expect magnitudes, on the scale of 32-bit samples. Nothing is resampled."""
    import librosa

    path = _file(folder, name, seconds)

    def mel_and_pcen():
        samples, rate = librosa.load(path, sr=None)
        hop, window = rate // 100, 2 ** round(np.log2(0.046 * rate))
        mel = librosa.feature.melspectrogram(
            y=samples, sr=rate, n_fft=window, hop_length=hop, n_mels=96, power=1
        )
        return librosa.pcen(mel * 2**31, sr=rate, hop_length=hop)

    return mel_and_pcen


def _file(folder, name, seconds):
    """Return a WAV file of the first `seconds` of another. One of the `FORMATS` is always whole."""
    if name != "long":
        return folder / f"{name}.{name.rpartition('_')[2]}"
    whole, part = folder / f"{name}.wav", folder / f"{name}-{seconds}.wav"
    with wave.open(str(whole)) as file:
        if file.getnframes() <= seconds * file.getframerate():
            return whole
        with wave.open(str(part), "wb") as start:
            start.setparams(file.getparams())
            start.writeframes(file.readframes(seconds * file.getframerate()))
    return part


for _name in ("long", *(format_name(*each) for each in FORMATS)):
    globals()[f"salience_of_{_name}"] = partial(_salience_of, _name)
    globals()[f"librosa_of_{_name}"] = partial(_librosa_of, _name)


def _minutes(folder, seconds):
    """Return WAV files of a minute each, as a recorder leaves them."""
    paths = [folder / f"minutes-{seconds}" / f"{start}.wav" for start in range(0, seconds, 60)]
    paths[0].parent.mkdir(exist_ok=True)
    with wave.open(str(folder / "long.wav")) as file:
        for path in paths:
            with wave.open(str(path), "wb") as part:
                part.setparams(file.getparams())
                part.writeframes(file.readframes(min(seconds, 60) * file.getframerate()))
    return paths


def survey_of_long(folder, seconds):
    import earmark

    paths = _minutes(folder, max(seconds, 10))
    return lambda: earmark.survey(paths, tempfile.mkdtemp(dir=folder), jobs=1)


def maad_of_long(folder, seconds):
    """Regions by the double threshold, and shapes at the lowest resolution. It neither groups nor ranks."""
    from maad import features, rois, sound, util

    def described(path):
        power, times, hz, _ = sound.spectrogram(*sound.load(str(path)), nperseg=1024, noverlap=512)
        levels = util.power2dB(power, db_range=96) + 96
        smooth = sound.smooth(sound.remove_background(levels)[0], std=1.2)
        _, regions = rois.select_rois(rois.create_mask(smooth, "absolute", bin_h=12, bin_l=6), min_roi=50)
        return features.shape_features(levels, "low", util.format_features(regions, times, hz))

    paths = _minutes(folder, max(seconds, 10))
    return lambda: [described(path) for path in paths]


def ranking_of_long(folder, seconds):
    """Four events a second, which are those of five real minutes over and over, with noise added."""
    import pandas as pd

    import earmark
    from earmark.survey.ranking import ranked

    out, generator = tempfile.mkdtemp(dir=folder), np.random.default_rng(0)
    found = earmark.survey(_minutes(folder, min(10 * seconds, 300)), out, jobs=1)
    copies, rows = np.divmod(np.arange(4 * seconds), len(found))
    events = found[["peak_s", "score", "snr_db", "song_start_s"]].iloc[rows].reset_index(drop=True)
    events = events.assign(
        recording=10 * copies + found["file"].factorize()[0][rows], speed=1.0, rumble=False
    )
    descriptors = np.load(Path(out, "descriptors.npy")).astype(np.float16)[rows]
    for part in np.array_split(descriptors, 100):
        part += generator.normal(0, 0.02, part.shape).astype(np.float16)
    return partial(ranked, events, descriptors, pd.DataFrame({"verdict": ""}, events.index))


def stream(folder, seconds):
    import earmark

    blocks = sound(folder, 44100, seconds).reshape(-1, 441)

    def block_by_block():
        live = earmark.Stream(44100)
        for block in blocks:
            live.push(block)
        return live.finish(), live.events()

    return block_by_block


def naplib_spectrogram(folder, seconds):
    return partial(naplib_cochleagram(folder), sound(folder, 16000, seconds))


def naplib_cochleagram(folder):
    """Load the spectrogram's module alone: the whole package imports MNE, plotting and much else."""
    if "naplib" not in sys.modules:
        home = find_spec("naplib").submodule_search_locations
        sys.modules["naplib"] = types.SimpleNamespace(logger=None, __path__=home)
    module = runpy.run_path(str(Path(sys.modules["naplib"].__path__[0], "features/auditory_spectrogram.py")))
    integration_ms = _defaults(folder)["paper"]["features"]["cochlea"]["integration_ms"]
    return partial(module["auditory_spectrogram"], sfreq=16000, frame_len=1, tc=integration_ms)


def kalman(folder, seconds):
    from earmark.models.paper.tracking import Tracker

    bins, *arguments = _tracking(folder, seconds)
    return lambda: Tracker(*arguments).push(bins)[0]


def filterpy_kalman(folder, seconds):
    from filterpy_tracker import spikes

    return partial(spikes, *_tracking(folder, seconds))


def _tracking(folder, seconds):
    from earmark.config import load_config
    from earmark.hearing.features import feature_of_channels

    settings = load_config().paper
    hop_ms = settings.features.hop_ms
    bins = np.array(np.load(folder / "features.npy", mmap_mode="r")[: 1000 * seconds // hop_ms])
    return bins, settings.kalman, feature_of_channels(settings.features), hop_ms // settings.kalman.step_ms


def scipy_kayser(folder, seconds):
    from plain_kayser import salience

    from earmark.config import load_config

    return partial(salience, sound(folder, 16000, seconds), load_config().kayser)


def gammatone(folder, seconds):
    from earmark.hearing.gammatone import GammatoneBank, erb_spaced

    periphery = _defaults(folder)["attention"]["model"]["periphery"]
    centres = erb_spaced(periphery["low_hz"], periphery["high_hz"], periphery["channels"])
    bank, samples = GammatoneBank(centres, 8000), sound(folder, 8000, seconds)

    def by_the_minute():  # an hour's bands would fill 15 GB
        for start in range(0, len(samples), 60 * 8000):
            bank.push(samples[start : start + 60 * 8000])

    return by_the_minute


def toolbox_gammatone(folder, seconds):
    from python_auditory_toolbox.auditory_toolbox import ErbFilterBank, MakeErbFilters

    periphery = _defaults(folder)["attention"]["model"]["periphery"]
    filters = MakeErbFilters(8000, periphery["channels"], periphery["low_hz"])
    return partial(ErbFilterBank, sound(folder, 8000, seconds), filters)


def _defaults(folder):
    return json.loads((folder / "config.json").read_text())
