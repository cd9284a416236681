"""`--metadata`: joining a table of attributes to the documents."""

from dataclasses import replace

import polars as pl

from lexbits._errors import InputError, listing
from lexbits._notes import counted, note
from lexbits._options import Source
from lexbits.corpus.contents import Contents
from lexbits.readers import match_column, read_table
from lexbits.runtime.store import Store

_EXTENSION = r"\.[a-z][a-z0-9]{0,6}(?:\.(?:gz|bz2|xz|zstd?))?$"
_NAMED = 3


def metadata_table(metadata: Source) -> pl.DataFrame:
    """The table. It is UTF-8 whatever the texts are, since a wrong guess would pass unseen."""
    try:
        return read_table(metadata)
    except InputError as error:
        cause, undecoded, _ = str(error).partition(" Name its encoding")
        advice = " Save it as CSV UTF-8 or as .xlsx; --encoding is for the texts." * bool(undecoded)
        raise InputError(f"--metadata: {cause}{advice}") from None


def with_metadata(contents: Contents, table: pl.DataFrame, store: Store) -> Contents:
    """The corpus with a table's other columns; one of its columns names files or documents."""
    own, key, rows = _best_match(contents, table)
    table = table.with_row_index("_row").unique(table.columns, keep="first", maintain_order=True)
    rows = _one_to_one(rows.join(table, on="_row", how="semi"), table, key)
    _tell(rows, _names(contents, own), table, key)

    columns = {
        n: f"{n}_metadata" if match_column(n, contents.columns) else n
        for n in table.columns[1:]
        if n != key
    }
    if renamed := [new for old, new in columns.items() if old != new]:
        note(f"The corpus has such columns already, so --metadata gives {listing(renamed)}.")
    labels = (
        rows.join(table, on="_row").select(pl.col("_name").alias(own), *columns).rename(columns)
    )
    shards = []
    for shard in contents.shards:
        stored = shard.metadata.load()
        if own in stored.columns:
            stored = stored.join(labels, on=own, how="left", maintain_order="left")
        shards.append(replace(shard, metadata=store.keep_frame(stored)))
    return replace(
        contents,
        shards=tuple(shards),
        columns=(*contents.columns, *columns.values()),
        owner=(contents.owner, store),
    )


def _names(contents: Contents, column: str) -> pl.Series:
    """The values of a column, as they were before any split."""
    tables = (shard.metadata.load() for shard in contents.shards)
    return (
        pl.concat(t[column].unique() for t in tables if column in t.columns)
        .unique()
        .drop_nulls()
        .sort()
    )


def _best_match(contents: Contents, table: pl.DataFrame) -> tuple[str, str, pl.DataFrame]:
    """The corpus's column, the table's, and the pairs of ``_name`` and ``_row`` that they give."""
    owns: list[str] = [name for name in ("file", "doc") if name in contents.columns]
    owns += [name for name in contents.columns if name not in owns and name.lower() == "id"]
    candidates = [
        (own, key.name, _pairs(names, key))
        for own, names in zip(owns, (_names(contents, own) for own in owns), strict=True)
        for key in table
        # Rows are numbered, and would match any column of small numbers by accident.
        if not names.str.contains(r"^\d+$").all() or match_column(key.name, (own, "id"))
    ]
    best = max(
        candidates,
        key=lambda c: (c[2]["_name"].n_unique(), c[0] not in ("file", "doc")),
        default=None,
    )
    if best is None or best[2].is_empty():
        raise InputError(
            f"No column of the --metadata table ({listing(table.columns, 8)}) names the documents, "
            f"which are such as {listing(_names(contents, owns[0]).head(_NAMED))}."
        )
    return best


def _pairs(names: pl.Series, keys: pl.Series) -> pl.DataFrame:
    """A key fits a file if either path ends with the other, with or without the extension."""

    def tidy(paths: pl.Series) -> pl.Expr:
        return pl.lit(paths).str.replace_all("\\", "/", literal=True).str.strip_prefix("./")

    def parted(frame: pl.DataFrame) -> pl.DataFrame:
        path = pl.col("path").str.to_lowercase()
        return frame.with_columns(
            path="/" + path, exact="path", base=path.str.split("/").list.last()
        )

    files = pl.select(_name=names, path=tidy(names))
    bare = files.with_columns(pl.col("path").str.replace(f"(?i){_EXTENSION}", ""))
    rows = parted(pl.select(path=tidy(keys)).with_row_index("_row"))
    pairs = parted(pl.concat([files, bare])).join(rows, on="base")
    path, key = pl.col("path"), pl.col("path_right")
    closeness = 2 * key.str.len_chars().clip(0, path.str.len_chars()) + (
        pl.col("exact") == pl.col("exact_right")
    )
    pairs = pairs.filter(path.str.ends_with(key) | key.str.ends_with(path)).with_columns(
        closeness=closeness
    )
    for side in ("_name", "_row"):
        pairs = pairs.filter(pl.col("closeness") == pl.col("closeness").max().over(side))
    return pairs.select("_name", "_row").unique().sort("_name", "_row")


def _one_to_one(rows: pl.DataFrame, table: pl.DataFrame, key: str) -> pl.DataFrame:
    if len(twice := rows.filter(pl.col("_name").is_duplicated())):
        raise InputError(
            f"The --metadata table has rows that differ for {twice['_name'][0]}. Keep one."
        )
    if len(twice := rows.filter(pl.col("_row").is_duplicated())):
        row = twice["_row"][0]
        raise InputError(
            f"In the --metadata table, {table.filter(_row=row)[key][0]!r} could mean any of "
            f"{listing(twice.filter(_row=row)['_name'], _NAMED)}. Give its folder and "
            "extension too."
        )
    return rows


def _tell(rows: pl.DataFrame, names: pl.Series, table: pl.DataFrame, key: str) -> None:
    if len(missing := names.filter(~names.is_in(rows["_name"].implode()))):
        note(
            f"--metadata has no row for {len(missing):,} of {len(names):,}: "
            f"{listing(missing, _NAMED)}."
        )
    if len(idle := table.join(rows, on="_row", how="anti")[key].fill_null("")):
        note(
            f"No document fits {counted(len(idle), 'row')} of --metadata: {listing(idle, _NAMED)}."
        )
