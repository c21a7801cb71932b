"""The published studies, which take ten minutes. Run: python -m benchmarks.studies"""

from benchmarks.harness import LEXCLI, report, run_process, whole_process


def measure():
    run_process(*LEXCLI, "compare", "--only", "size", "--size", "8,9", "--steps", 10)
    for options, at_most in (("", 60), (" --full", 360), (" --study follow-up", 600)):
        job = f"`lexcli compare{options}`"
        yield whole_process(job, "compare", *options.split(), "--seed", 1, at_most=at_most)


if __name__ == "__main__":
    report(measure())
