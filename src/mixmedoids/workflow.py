"""One run of the workflow: what the Snakefile asks for, before and after its jobs."""

import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from mixmedoids.errors import InputError
from mixmedoids.papers.catalogue import REPLICATION_TEMPLATE, check_readings, papers_config
from mixmedoids.study.jobs import results
from mixmedoids.study.jobs.logs import failures
from mixmedoids.study.jobs.planning import STUDY_TEMPLATE, Plan, output_of
from mixmedoids.study.paths import downloads_in
from mixmedoids.study.spec.assembly import study_of
from mixmedoids.study.spec.checks import check_study
from mixmedoids.study.spec.config import Config


@contextmanager
def short_errors() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)


class Run:
    """The main process locks the output folder when its jobs start.

    One that finds the folder locked is a job on a cluster, a dry run, or a second run that will be
    refused. It follows the main one's plan, and checks and writes nothing.
    """

    def __init__(self, values: Mapping[str, Any], files: Sequence[str | Path]) -> None:
        self._began = time.time()
        config = Config.of_workflow(values, files)
        if not config.stands_alone:
            config = papers_config().amended(config.values)
        study = study_of(config)
        check_readings(study, config)
        self.output = output_of(config)
        self._folder = Path(self.output)
        self._is_main = True
        if self._folder.is_dir():  # a new one is made only when jobs start
            with results.briefly_locked(self._folder) as is_free:
                self._is_main = is_free
        template = REPLICATION_TEMPLATE if study.replicate else STUDY_TEMPLATE
        self.plan = Plan(study, config, self._is_main, template)
        self.stamps = self.plan.stamps
        if self._is_main:
            with config.at("output"):
                results.check_output(self.output, self.stamps)
            check_study(study, config, downloads_in(self.output))
            if self._folder.is_dir():  # a workflow that imports ours may never call `start`
                with results.briefly_locked(self._folder) as is_free:
                    if is_free:
                        self.plan.versions.save()

    @property
    def restored(self) -> str:
        return f"{self.output}/state/restored"

    def targets(self) -> list[str]:
        if not self._is_main:
            print(f"Another run is at work in {self.output}.", file=sys.stderr)
        if results.missing_copies(self._folder, self.stamps):
            return [*self._results(), self.restored]
        return self._results()

    def start(self) -> None:
        if not self._is_main or not results.try_lock(self._folder):
            raise InputError(
                f"Another run is at work in {self.output}. Wait for it, stop it, or set another "
                "`output`."
            )
        if kept := results.keep_unrecorded_results(self._folder, self.stamps):
            print(
                f"An older release's results may have been edited, and are kept in {kept}.",
                file=sys.stderr,
            )
        self.plan.versions.save()

    def finish(self) -> None:
        if all(Path(path).exists() for path in self._results()):
            results.clear_outdated(self._folder)
            print(f"The report is {self.output}/report.html", file=sys.stderr)

    def fail(self) -> None:
        """Move results of an earlier config out of the way, and say what went wrong."""
        lines = failures(self._folder, self._began)
        for stage, stamp in self.stamps.items():
            if not Path(stamp).exists():
                results.set_aside(self._folder, stage)
        if (self._folder / "outdated").is_dir():
            lines.append(f"The earlier run's results are in {self.output}/outdated.")
        print(*lines, "Finished jobs are kept; run again to go on.", sep="\n", file=sys.stderr)

    def _results(self) -> list[str]:
        names = [name for stage in results.STAGES.values() for name in stage.files]
        return [*(f"{self.output}/{name}" for name in names), *self.stamps.values()]
