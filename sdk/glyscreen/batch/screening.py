"""Screen a file row by row, in flat memory: the input's columns, followed by the decision."""

import os
from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from glyscreen.batch.adapting import adapt_advice
from glyscreen.batch.histories import Results, with_histories
from glyscreen.columns.checks import look_through
from glyscreen.columns.drafts import draft_map
from glyscreen.columns.opening import open_plan
from glyscreen.columns.options import ReadOptions
from glyscreen.columns.other_rows import only_people
from glyscreen.columns.rows import Columns
from glyscreen.columns.spellings import key
from glyscreen.decision.answers import fold
from glyscreen.errors import GlyscreenError
from glyscreen.files.atomic import refuse_overwriting, write_file
from glyscreen.files.block import Block, Column
from glyscreen.files.writing import distinct_names, open_writer, standard_output
from glyscreen.model.outputs import Decisions, Texts
from glyscreen.result import Action
from glyscreen.screener import Screener

DIFFERS = "differs_from_seen"
MISALIGNED_PROBLEM = b"misaligned_row"
FilePath = str | os.PathLike[str]


def _output_header(header: Sequence[str], outputs: Sequence[str]) -> list[str]:
    """An input column that has an output's name, as in a file screened before, becomes `previous_<name>`."""
    clashing = [position for position, name in enumerate(header) if key(name) in set(map(key, outputs))]
    renamed = distinct_names([f"previous_{header[position].strip()}" for position in clashing], taken=header)
    new_name = dict(zip(clashing, renamed, strict=True))
    return [*(new_name.get(position, name) for position, name in enumerate(header)), *outputs]


class _Screening(NamedTuple):
    block: Block
    misaligned: list[int]
    seen_actions: Column | None
    decisions: Future[Decisions]


def _screenings(columns: Columns, screener: Screener) -> Iterator[_Screening]:
    """One block ahead of the caller, so that the model runs on another core while the last block is written."""
    needed = [*(field.name for field in screener.fields), "seen_action"]
    started: deque[_Screening] = deque()
    with ThreadPoolExecutor(1) as model_thread:
        for block in columns.blocks():
            texts = columns.texts(block, needed)
            answers = columns.answers(texts, len(block))
            decisions = model_thread.submit(screener.run, answers)
            started.append(_Screening(block, columns.misaligned(block), texts.get("seen_action"), decisions))
            if len(started) > 1:
                yield started.popleft()
        yield from started


def _with(histories: Results, results: dict[str, Texts], start: int) -> dict[str, Texts]:
    """A block's results, but for the rows that have a history."""
    own = slice(*np.searchsorted(histories.rows, [start, start + len(results["action"])]))
    source = np.arange(len(results["action"]))
    source[histories.rows[own] - start] = len(source) + np.arange(own.stop - own.start)
    return {name: np.concatenate([texts, histories.texts[name][own]])[source] for name, texts in results.items()}


def _differs(seen: Column, actions: NDArray[np.bytes_]) -> NDArray[np.bytes_]:
    seen_actions = np.array([fold(text)[:40].encode() for text in seen.texts], np.bytes_)[seen.index]
    return np.select([seen_actions == b"", seen_actions == actions], [b"", b"no"], b"yes")


def screen_file(
    path: FilePath,
    output: FilePath | None,
    screener: Screener,
    options: ReadOptions,
    tell: Callable[[str], None],
    advance: Callable[[int, float | None], None] = lambda rows, share: None,
) -> None:
    """`tell` gets each note for the user, and `advance` the rows done and the share of the file, where it is known."""
    refuse_overwriting(output, path, options.map_file)
    # Once it has freed this much at once, glibc reuses each block's memory and stops asking the system for it anew.
    np.empty(8_000_000, np.uint8)
    with open_plan(path, screener.fields, options) as plan:
        columns = Columns(plan)
        for note in columns.notes:
            tell(note)
        histories = with_histories(columns, screener, tell)

        outputs = list(screener.run(screener.encode([{}])).text())
        compares = "seen_action" in columns.recipes and "action" in outputs
        numbers = [name for name in outputs if name.endswith("risk") or name.startswith("probability_")]
        header = _output_header(columns.table.header, [*outputs, *[DIFFERS] * compares])
        counts: Counter[str] = Counter()
        with open_writer(output, header, numbers) as write:
            for block, misaligned, seen, pending in _screenings(columns, screener):
                results = pending.result().text()
                if histories:
                    results = _with(histories, results, counts["rows"])
                if misaligned:
                    results["problems"] = np.where(
                        np.isin(range(len(block)), misaligned), MISALIGNED_PROBLEM, results["problems"]
                    )
                if compares and seen is not None:
                    results[DIFFERS] = _differs(seen, results["action"])
                    counts[DIFFERS] += int(np.count_nonzero(results[DIFFERS] == b"yes"))
                if "action" in results:
                    counts.update(
                        {action: int(np.count_nonzero(results["action"] == action.encode())) for action in Action}
                    )
                    scored = int(np.count_nonzero(results["band"] != b""))
                    counts.update(scored=scored, flagged=scored - int(np.count_nonzero(results["band"] == b"low")))
                counts.update(rows=len(block), problems=int(np.count_nonzero(results["problems"] != b"")))
                write(block, list(results.values()))
                advance(counts["rows"], columns.table.share_read())
    advice = adapt_advice(screener.model, counts["flagged"], counts["scored"])
    for line in (*_summary(counts), *advice, *columns.closing_notes):
        tell(line)


def draft_for_file(path: FilePath, output: FilePath | None, screener: Screener, options: ReadOptions) -> None:
    if output is not None and os.path.isfile(output):
        raise GlyscreenError(f"{output} exists, and may hold your work. Give the draft another name.")
    with open_plan(path, screener.fields, replace(options, asks=False), needs_consent=True) as plan:
        if not plan.faults:
            look_through(plan, (only_people(plan, block) for block in plan.table.blocks()), for_consent=True)
        draft = draft_map(plan, {"preset": options.preset, "glucose_unit": options.glucose_unit})
    if output is None:
        standard_output().write(draft.encode())
    else:
        write_file(output, draft)


def _summary(counts: Counter[str]) -> list[str]:
    actions = ", ".join(f"{counts[action]:,} {action}" for action in Action if counts[action])
    lines = [f"Screened {counts['rows']:,} row(s){': ' if actions else ''}{actions}."]
    if counts["problems"]:
        lines.append(f"{counts['problems']:,} with an unusable answer: see the column problems.")
    if counts[DIFFERS]:
        lines.append(f"{counts[DIFFERS]:,} with another action than the worker saw: see the column {DIFFERS}.")
    return lines
