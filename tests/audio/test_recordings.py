from pathlib import Path

from sounds import save, scene

from earmark.audio.recordings import find_recordings

SHORT = scene((), 0.1)


def test_a_folder_yields_its_audio_by_name_or_content(tmp_path):
    for name in ("b.WAV", "deep/a.wav", "take.dat", "._b.WAV", "clips/old.wav"):
        save(tmp_path / name, SHORT, format="WAV")
    (tmp_path / "broken.flac").touch()
    (tmp_path / "notes.txt").write_text("dawn, by the pond")
    found = find_recordings([str(tmp_path), str(tmp_path / "b.WAV")], skip=tmp_path / "clips")
    assert [Path(each.path).name for each in found] == ["b.WAV", "broken.flac", "take.dat", "a.wav"]


def test_namesakes_get_outputs_of_their_own(tmp_path):
    for name in ("x/1.wav", "y/1.wav", "2.wav", "2.flac", "3.wav"):
        save(tmp_path / name, SHORT)
    outputs = {each.output(Path("out/p.png")).name for each in find_recordings([str(tmp_path)])}
    assert outputs == {"x_1_p.png", "y_1_p.png", "2_wav_p.png", "2_flac_p.png", "3_p.png"}
