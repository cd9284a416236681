import pytest

from lexbits.readers import Reading, read_batches


def _documents(source, size=1 << 22, **options):
    rows = []
    for batch in read_batches(source, Reading(**options), size):
        *texts, after = batch.content.decode().split("\0")
        assert after == ""
        assert batch.metadata.columns[0] == "doc"
        for text, labels in zip(texts, batch.metadata.to_dicts(), strict=True):
            if batch.continues:
                rows[-1]["text"] += text
            else:
                rows.append({"text": text, **{k: v for k, v in labels.items() if v is not None}})
    return rows


@pytest.fixture(scope="session")
def documents():
    """Read a source as a dict a document: its text, and the labels that it has."""
    return _documents


@pytest.fixture
def save(tmp_path):
    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture
def table(save, documents):
    """Read some content as a file, leaving out the labels that every file has."""

    def read(name, content, **options):
        rows = documents(save(name, content), **options)
        return [{k: v for k, v in r.items() if k not in ("doc", "file", "folder")} for r in rows]

    return read
