"""The export run: from a lead's choices to files in the database."""

from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager, nullcontext
from itertools import islice, starmap
from pathlib import Path

from django.contrib.auth.models import User

from preference.core.display import states_line
from preference.core.errors import Conflict, UserError
from preference.core.formats import FORMATS
from preference.db import scratch
from preference.db.locks import writing
from preference.documents import withdrawals
from preference.exports import card, real_answer_cues, renderers, rendering, unpaired
from preference.exports.barred import Barred
from preference.exports.choices import Choices, unbalancing, wanted, with_partners
from preference.exports.output import opened
from preference.exports.rendering import Rendered
from preference.exports.summary import summarise
from preference.exports.writing import Writer
from preference.models import Export, Job, JobKind, PairQuerySet, Project, Report, Run, RunKind, StoredFile
from preference.pairs import records, tallies
from preference.runs import files, jobs, lifecycle, processes

MANY_PAIRS = 20_000  # enough to pay for starting other processes
_copies: dict[int, Path] = {}  # by run


class ExportPairs(Choices, RunKind):
    kind = "export"
    label = "Export"


class WriteExport(JobKind):
    kind = "export"
    runs_in_command = True  # quickest without a hand-over

    def perform(self, job: Job) -> None:
        write_export(job)


def start(project: Project, choices: Choices, by: User | None = None, *, reserved: bool = False) -> Run:
    if choices.parquet and not FORMATS[choices.format].parquet:
        having = [name for name, format in FORMATS.items() if format.parquet]
        raise UserError(f"Parquet is for {', '.join(having)}.")
    withdrawals.settle(project)
    if not wanted(project, choices).exists() and not unpaired.labelled(project, choices).exists():
        among = " among those chosen" if choices.described() else ""
        states = states_line(tallies.states_of(project))
        raise Conflict(
            f"There is no approved pair to export{among}. The project has {states}", "nothing_to_export"
        )
    with writing(project.pk):
        run = lifecycle.create(project, ExportPairs.model_validate(choices.model_dump()), by)
        jobs.enqueue(run, WriteExport(), reserved=reserved)
    return run


def write_export(job: Job) -> None:
    run, choices = job.run, ExportPairs.of(job.run)
    files.discard(run)  # what an earlier attempt left
    withdrawals.settle(run.project)
    pairs = with_partners(wanted(run.project, choices), choices)
    barred = Barred(run.project)
    dropped, left_out = barred.among(pairs, choices)
    more, cues = real_answer_cues.uneven(run.project, pairs, dropped)
    dropped |= more
    if choices.balanced:
        more, causes = unbalancing(pairs, choices, dropped)
        dropped, cues = dropped | more, cues + causes
    singles, unfit = unpaired.fit(run.project, choices, pairs, dropped, barred)
    with _folder(run, choices) as folder:
        with opened(job, folder) as output:
            writer = Writer(output, choices)
            writer.left_out += left_out
            _write_rows(writer, pairs, dropped, singles)
            summary = summarise(run, choices, writer, cues, unfit)
            texts = FORMATS[choices.format].descriptors(list(summary["rows"]), summary["max_length"])
            for name, text in (texts | {"README.md": card.render(run.project.name, summary)}).items():
                output.file(name).write(text.encode())
            summary["checksums"] = output.checksums()
            listing = "".join(f"{value}  {name}\n" for name, value in summary["checksums"].items())
            output.file("SHA256SUMS").write(listing.encode())
            stored = output.finish()
        with jobs.finishing(job, Report):
            StoredFile.objects.bulk_update(stored, ["size"])
            run.files.exclude(pk__in=[file.pk for file in stored]).delete()
            Export.objects.create(run=run, format=choices.format, summary=summary)


@contextmanager
def copying(run: Run, folder: Path) -> Iterator[None]:
    """If this process does the run's job, it writes the files into the folder too. Else that stays empty."""
    _copies[run.pk] = folder
    try:
        yield
    finally:
        del _copies[run.pk]


@contextmanager
def _folder(run: Run, choices: Choices) -> Iterator[Path | None]:
    if copy := _copies.get(run.pk):
        try:
            yield copy
        except Exception:
            for path in copy.iterdir():
                path.unlink()
            raise
    else:
        # Parquet is made from the files of JSON lines.
        with scratch.folder() if choices.parquet else nullcontext() as folder:
            yield folder


def _rendered(writer: Writer, pairs: PairQuerySet) -> Generator[renderers.Reply, None, None]:
    # The order of a hash is a shuffle, and the same one each time.
    batches = records.snapshot(pairs.order_by("fingerprint"))
    requests = ((writer.format.name, batch, writer.wants_records) for batch in batches)
    if processes.cores() > 1 and pairs[MANY_PAIRS:].exists():
        yield from renderers.replies(requests)
    else:
        yield from starmap(rendering.of_batch, requests)


def _write_rows(writer: Writer, pairs: PairQuerySet, dropped: set[int], singles: list[int]) -> None:
    answers = unpaired.read(singles)
    # Spread among the pairs, for trainers that keep a file's order.
    a_batch = len(singles) * records.BATCH // max(pairs.count(), 1) if singles else 0
    with closing(_rendered(writer, pairs)) as batches:
        for batch in batches:
            for pair in map(Rendered._make, batch):
                if pair.id not in dropped:
                    writer.add(pair)
            for answer in islice(answers, a_batch):
                writer.add_answer(answer)
            writer.flush()
    for answer in answers:
        writer.add_answer(answer)
        writer.flush()
    writer.flush(last=True)
