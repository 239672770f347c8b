"""Refresh the tables and the plot of the docs from the saved results."""

import re
from pathlib import Path

import pandas

from minibook.files.results import load_results
from minibook.show import reports

DOCS = Path(__file__).resolve().parent.parent / "docs"


def tables(name: str) -> list[pandas.DataFrame]:
    rows = load_results(name)["rows"]
    match name:
        case "race":
            return [reports.race_table(rows), reports.budget_table(rows, "Shakespeare")]
        case "generation":
            return [reports.generation_table(rows, ["MiniGPT", "FastGPT"])]
        case "pretrained":
            return [reports.generation_table(rows, ["MiniGPT"])]
        case "transfer":
            return [reports.transfer_table(rows)]
        case "finetuning":
            return [reports.plain_table(rows, "reviews")]
        case "plays":
            return [reports.plain_table(rows).drop(columns="sample")]
        case "laws":
            return [reports.plain_table(rows, "billions")]
        case "tokenizing":
            return [reports.plain_table(rows, "task")[["by", "characters", "tokens", "seconds"]]]
    return [reports.plain_table(rows)]


def section(match: re.Match[str]) -> str:
    name, results = match[1], load_results(match[1])
    machine = "{cpu}, {threads} of {cores} cores, {system}, Python {python}, torch {torch}"
    method = (
        f"`{results['command']}` on {machine.format_map(results['machine'])}.\n{results['method']}"
    )
    shown = [table.astype(str).to_markdown(disable_numparse=True) for table in tables(name)]
    return "\n\n".join([f"<!-- {name} -->", *shown, method, "<!-- end -->"])


def main() -> None:
    for page in [DOCS / "benchmarks.md", DOCS / "timings.md"]:
        text = re.sub(r"(?s)<!-- (\w+) -->.*?<!-- end -->", section, page.read_text("utf-8"))
        page.write_text(text, encoding="utf-8", newline="\n")
    reports.plot_race(load_results("race")["rows"], "Shakespeare").save(DOCS / "race.png")


if __name__ == "__main__":
    main()
