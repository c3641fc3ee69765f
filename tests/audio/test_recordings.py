import os
from pathlib import Path, PureWindowsPath

from sounds import save, scene

from earmark.audio.recordings import distinct_stems, find_recordings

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


def found_in(folder):
    return [str(Path(each.path).relative_to(folder)) for each in find_recordings([str(folder)])]


def test_links_are_followed_without_loops_or_doubles(tmp_path):
    for name in ("in/real/a.wav", "disk/b.wav", "beside/c.wav"):
        save(tmp_path / name, SHORT)
    links = {"in/alias": "real", "in/card": "../disk", "in/twice": "../disk", "disk/back": "../in"}
    for link, target in (links | {"in/up": "..", "in/real/self": ".", "in/unplugged": "../gone"}).items():
        (tmp_path / link).symlink_to(target)
    assert found_in(tmp_path / "in") == ["unplugged", "real/a.wav", "card/b.wav"]


def test_deleted_files_and_snapshots_are_not_searched(tmp_path):
    bins = ["$RECYCLE.BIN/S-1-5", "$Recycle.Bin", "RECYCLER", ".Trashes", "#recycle", "@eaDir", "__MACOSX"]
    for folder in [*bins, "System Volume Information", "lost+found", "recycled"]:
        save(tmp_path / folder / "a.wav", SHORT)
    assert found_in(tmp_path) == ["recycled/a.wav"]
    assert found_in(tmp_path / "RECYCLER") == ["a.wav"]


def test_an_unreadable_subfolder_hides_nothing_else(tmp_path, monkeypatch):
    def scandir(path, real=os.scandir):  # permissions would not stop a test run by root
        if Path(path).name == "b":
            raise PermissionError
        return real(path)

    for name in "abc":
        save(tmp_path / name / "1.wav", SHORT)
    monkeypatch.setattr(os, "scandir", scandir)
    assert found_in(tmp_path) == ["a/1.wav", "b", "c/1.wav"]


def test_namesakes_on_two_drives_get_their_drives_letters():
    paths = ["E:/a.wav", "F:/a.wav", "//nas/sound/a.wav", "F:/b.wav"]
    assert distinct_stems([PureWindowsPath(path) for path in paths]) == ["E_a", "F_a", "nas_sound_a", "b"]
