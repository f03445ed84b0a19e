"""`dicewatch pack`: write and check prompt packs for Threads of Lachesis."""

from pathlib import Path
from typing import Annotated

import typer

from ..console import JsonFlag, complain, fail, print_json


def register(cli: typer.Typer) -> None:
    pack = typer.Typer(
        help="Write and check Threads of Lachesis prompt packs.", no_args_is_help=True
    )
    pack.command()(blank)
    pack.command()(check)
    cli.add_typer(pack, name="pack")


def blank(
    file: Annotated[Path, typer.Argument(help="A new .txt file, or .csv for a spreadsheet.")],
    forms: Annotated[
        str,
        typer.Option(help="The forms to cover, such as '3d6, 2d6 no sums final die', or 'all'."),
    ] = "3d6",
    tiers: Annotated[int, typer.Option(min=1, max=9, help="Tiers of each prompt.")] = 1,
    as_json: JsonFlag = False,
) -> None:
    """Write a pack with every entry named and empty."""
    from ...rules import RuleError
    from ...rules.games.lachesis.forms import parse_forms
    from ...rules.games.lachesis.packs import blank_pack, needed_entries

    suffix = file.suffix.lower()
    if suffix in (".xlsx", ".xls", ".ods", ".numbers"):
        fail(f"{file}: name it .csv, which every spreadsheet opens.")
    try:
        chosen = parse_forms(forms)
        text = blank_pack(chosen, tiers, spreadsheet=suffix == ".csv")
        # Excel takes a CSV file for UTF-8 only when it starts with a byte order mark.
        with file.open("xb") as out:
            out.write(text.encode("utf-8-sig" if suffix == ".csv" else "utf-8"))
    except RuleError as error:
        fail(error)
    except OSError as error:
        fail(f"{file}: {error.strerror}.")
    entries = len(needed_entries(chosen))
    if as_json:
        print_json({"pack": str(file), "entries": entries})
    else:
        print(f"Wrote {file}, with {entries} entries to fill in. `dicewatch pack check` checks it.")


def check(
    files: Annotated[list[Path], typer.Argument(help="Packs, as text or CSV.")],
    as_json: JsonFlag = False,
) -> None:
    """Name each missing or broken entry."""
    from ...rules.games.lachesis.forms import ALL_FORMS
    from ...rules.games.lachesis.packs import PackError, parse_pack

    failed = False
    for file in files:
        try:
            pack = parse_pack(_read(file))
        except PackError as error:
            failed = True
            for problem in error.problems:
                complain(f"{file}: {problem}")
            if as_json:
                print_json({"pack": str(file), "ok": False, "problems": error.problems})
            continue
        forms, entries = [str(form) for form in pack.forms], len(pack.entries)
        if as_json:
            summary = {"title": pack.title, "entries": entries, "forms": forms}
            print_json({"pack": str(file), "ok": True, "problems": [], **summary})
        else:
            covered = "every form" if len(forms) == len(ALL_FORMS) else ", ".join(forms)
            print(f"{file}: {pack.title} is complete, with {entries} entries for {covered}.")
    if failed:
        raise typer.Exit(1)


def _read(file: Path) -> str:
    from ...rules.games.lachesis.packs import MAX_PACK_CHARACTERS, NOT_UTF8, PackError

    try:
        with file.open(encoding="utf-8-sig") as source:
            return source.read(MAX_PACK_CHARACTERS + 1)
    except UnicodeDecodeError:
        raise PackError([NOT_UTF8]) from None
    except OSError as error:
        raise PackError([f"{error.strerror}."]) from None
