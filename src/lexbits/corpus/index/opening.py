"""An index as a corpus."""

from pathlib import Path

from lexbits._errors import StorageError
from lexbits.corpus.contents import Contents
from lexbits.corpus.index.files import Entry, IndexArray, IndexFile, IndexTable
from lexbits.corpus.index.manifest import Manifest, entries, read_manifest
from lexbits.corpus.shard import Shard
from lexbits.corpus.vocabulary import Folding, Vocabulary
from lexbits.tokenize.tokenizer import Tokenizer

_BYTES_CHECKED_AT_ONCE = 1 << 26  # In a larger index, each file is checked when it is first used.


def open_index(folder: Path) -> Contents:
    """The corpus in a folder. Its arrays are mapped when they are needed."""
    folder = folder.resolve()
    try:
        return _open(folder, read_manifest(folder))
    except StorageError:
        raise
    except OSError as error:
        raise StorageError(f"Cannot open the index {folder}: {error}.") from error


def _open(folder: Path, manifest: Manifest) -> Contents:
    files = [IndexFile(folder, entry) for entry in entries(manifest)]
    if sum(file.check_size().st_size for file in files) <= _BYTES_CHECKED_AT_ONCE:
        for file in files:
            file.content()

    parts = manifest["vocabulary"]
    types, words = (IndexTable(folder, parts[name]) for name in ("types", "words"))
    codes, counts = (IndexArray(folder, parts[name]) for name in ("codes", "counts"))
    spread = IndexTable(folder, parts["spread"]) if "spread" in parts else None
    for file in filter(None, (types, words, codes, counts, spread)):
        file.pin()
    tokenizer = Tokenizer(manifest["tokenizer"]["name"], manifest["tokenizer"]["language"])
    return Contents(
        Vocabulary(types, tokenizer.all_words, Folding(words, codes)),
        tuple(_shard(folder, entry) for entry in manifest["shards"]),
        tuple(manifest["columns"]),
        tokenizer,
        manifest["settings"],
        cache={"type_counts": counts},
        spread=spread,
    )


def _shard(folder: Path, entry: Entry) -> Shard:
    tokens, types, starts = (IndexArray(folder, entry[n]) for n in ("tokens", "types", "starts"))
    parts = IndexArray(folder, entry["parts"]) if "parts" in entry else None
    metadata = IndexTable(folder, entry["metadata"])
    return Shard(tokens, types, starts, metadata, entry["size"], entry["documents"], parts)
