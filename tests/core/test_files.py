import io

import pytest

from schedpolicy.core.diagnostics import InputError
from schedpolicy.core.files import read_bytes, read_source


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_encodings_and_newlines(tmp_path, encoding, newline):
    (tmp_path / "a").write_bytes(f"one{newline}é".encode(encoding))
    assert read_source(tmp_path / "a").text == "one\né"


def test_a_dash_is_standard_input(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"text")))
    source = read_source("-")
    assert (source.name, source.text) == ("<stdin>", "text")


def test_undecodable_bytes_are_located(tmp_path):
    (tmp_path / "a").write_bytes(b"one\ncaf\xe9 au lait")
    with pytest.raises(InputError, match=r"a:2: .* is not UTF-8"):
        read_source(tmp_path / "a")


def test_a_missing_file_suggests_its_neighbour(tmp_path):
    (tmp_path / "pod.yaml").touch()
    with pytest.raises(InputError, match="does not exist") as caught:
        read_source(tmp_path / "pod.yml")
    assert "pod.yaml" in caught.value.diagnostics[0].help


def test_a_folder_is_unreadable(tmp_path):
    with pytest.raises(InputError, match="cannot read"):
        read_source(tmp_path)


def test_files_and_streams_have_a_limit(tmp_path, monkeypatch):
    (tmp_path / "a").write_text("12345")
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"12345")))
    for path in (tmp_path / "a", "-"):
        with pytest.raises(InputError, match="limit of 4 bytes"):
            read_bytes(path, 4)
